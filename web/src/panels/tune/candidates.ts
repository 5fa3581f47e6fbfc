/** The candidates of a search as settings, and as text. */

import type { GridAxis } from "../../generated/rpc";
import { SCHEMA } from "../../generated/schema";
import { formatCount } from "../../utils/format";
import {
  getOptionLabel,
  HYPERPARAMETER_SETTINGS,
  isApplicable,
  type Key,
  type PartialSettings,
  resolveSettings,
  type Value,
} from "../../utils/schema";

export const getAxisLabel = ({ key }: GridAxis): string => SCHEMA[key as Key].label;

export function formatValue(key: string, value: Value): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (typeof value === "string") return getOptionLabel(key as Key, value);
  const zeroText = value === 0 && SCHEMA[key as Key].range?.zero;
  return zeroText || (value >= 1000 ? formatCount(value) : String(value));
}

/** In the engine's order: the last axis varies fastest. */
export const listCandidates = (axes: GridAxis[]): PartialSettings[] =>
  axes.reduce<PartialSettings[]>(
    (candidates, { key, values }) =>
      candidates.flatMap((candidate) => values.map((value) => ({ ...candidate, [key]: value }))),
    [{}],
  );

export const describeCandidate = (candidate: PartialSettings): string =>
  Object.entries(candidate)
    .map(([key, value]) => `${SCHEMA[key as Key].label} ${formatValue(key, value)}`)
    .join(", ");

export const matchesCandidate = (candidate: PartialSettings, settings: PartialSettings): boolean =>
  Object.entries(candidate).every(([key, value]) => settings[key as Key] === value);

/**
 * The changes that give exactly the model that was scored. It had no pruning by hand, and the
 * default for any setting that only the candidate makes applicable.
 */
export function getAdoptionChanges(candidate: PartialSettings, explicit: PartialSettings) {
  const [before, after] = [explicit, { ...explicit, ...candidate }].map(resolveSettings);
  const revealed = HYPERPARAMETER_SETTINGS.filter(
    ({ key }) => isApplicable(key, after) && !isApplicable(key, before),
  );
  const resets = Object.fromEntries(revealed.map(({ key }) => [key, undefined]));
  return { ...resets, pruned: undefined, ...candidate } as PartialSettings;
}
