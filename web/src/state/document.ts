/** The user's work as one JSON value, and the pure functions that derive its next version. */

import { METHODS, type Settings } from "../generated/schema";
import {
  getFitKey,
  type Key,
  type PartialSettings,
  pickSettings,
  resolveSettings,
} from "../utils/schema";

/**
 * Depth, learning rate and pruning alpha keep their meaning within a family, but not across families.
 * Each boosting method is a family of its own.
 */
type MethodFamily = "averaging" | Settings["method"];

export interface Experiment {
  /** Only the settings that were set explicitly. */
  settings: PartialSettings;
  /** The values of `FAMILY_KEYS` last used with each method family. */
  familySettings?: Partial<Record<MethodFamily, PartialSettings>>;
}

/** The guide's figure that set up the lab. */
export interface Example {
  chapter: Settings["guide"];
  title: string;
}

export interface LabDocument extends Experiment {
  example?: Example;
  /** The experiment that "Back to my work" restores. */
  ownWork?: Experiment;
  /** True after a lesson or example card is closed, until the user returns or declines. */
  isReturnOffered?: boolean;
  /** The fit key when the user declined. Until it changes, the settings are still the example's. */
  declinedFitKey?: string;
}

const FAMILY_KEYS: Key[] = ["depth", "rate", "alpha"];

const getMethodFamily = (settings: PartialSettings): MethodFamily => {
  const { method } = resolveSettings(settings);
  return METHODS[method].isBoosting ? method : "averaging";
};

/** Applies `changes` to `settings`. A value of `undefined` removes its key. */
export const mergeSettings = (
  settings: PartialSettings,
  changes: PartialSettings,
): PartialSettings =>
  Object.fromEntries(
    Object.entries({ ...settings, ...changes }).filter(([, value]) => value !== undefined),
  );

/** Applies `changes`. If the method family changes, swaps in that family's `FAMILY_KEYS`. */
export function switchMethodFamily(experiment: Experiment, changes: PartialSettings): Experiment {
  const settings = mergeSettings(experiment.settings, changes);
  const [previous, next] = [experiment.settings, settings].map(getMethodFamily);
  const { familySettings } = experiment;
  if (previous === next) return { settings, familySettings };
  const restored = pickSettings(familySettings?.[next] ?? {}, FAMILY_KEYS);
  return {
    settings: mergeSettings(settings, { ...restored, ...changes }),
    familySettings: {
      ...familySettings,
      [previous]: pickSettings(experiment.settings, FAMILY_KEYS),
    },
  };
}

/**
 * Removes `round` and `alone` from `next` if it fits a different model than `previous`, unless
 * `changes` sets them. Editing points keeps both, so that an edit's effect on a round is visible.
 */
export function unpinRound(
  previous: PartialSettings,
  next: PartialSettings,
  changes: object,
): PartialSettings {
  const getModelKey = (settings: PartialSettings) =>
    // Opening Compare sets `versus` for the first time, which refits nothing on screen.
    getFitKey({ ...settings, edits: "" }) + (previous.versus ? settings.versus : "");
  const pinnedKeys = (["round", "alone"] as const).filter(
    (key) => key in next && !(key in changes),
  );
  if (!pinnedKeys.length || getModelKey(previous) === getModelKey(next)) return next;
  return mergeSettings(next, pickSettings({}, pinnedKeys));
}

/** The settings that determine which features and target a hand-built tree refers to. */
const FEATURE_KEYS: Key[] = ["task", "data", "table", "target", "transform", "columns"];

export function hasSameFeatures(first: PartialSettings, second: PartialSettings): boolean {
  const [a, b] = [first, second].map(resolveSettings);
  return FEATURE_KEYS.every((key) => a[key] === b[key]);
}

/** Whether `changes` would leave the hand-built tree of `previous` on other features. */
export function invalidatesManualTree(previous: PartialSettings, changes: PartialSettings) {
  if (!previous.splits || "splits" in changes) return false;
  return !hasSameFeatures(previous, mergeSettings(previous, changes));
}

/** The document after opening `settings`. A lesson or an `example` saves the user's own work. */
export function openSettings(current: LabDocument, settings: PartialSettings, example?: Example) {
  const isOwnWorkReplaced = Boolean(settings.lesson || example) && hasOwnWork(current);
  const ownWork = isOwnWorkReplaced
    ? {
        settings: mergeSettings(current.settings, pickSettings({}, ["guide", "lesson", "step"])),
        familySettings: current.familySettings,
      }
    : current.ownWork;
  return { settings: mergeSettings({}, settings), example, ownWork } satisfies LabDocument;
}

/** Whether the settings are the user's own: not the defaults, a lesson's or an example's. */
function hasOwnWork({ settings, example, isReturnOffered, declinedFitKey }: LabDocument): boolean {
  if (settings.data === "table") return true;
  if (settings.lesson || example || isReturnOffered) return false;
  if (settings.splits) return true;
  return ![getFitKey({}), declinedFitKey].includes(getFitKey(settings));
}
