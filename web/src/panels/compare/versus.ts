/** The link's `versus` value, such as "gradient,depth_1". settings/comparison.py reads it too. */

import { METHODS, type Settings } from "../../generated/schema";
import {
  HYPERPARAMETER_SETTINGS,
  type Key,
  type PartialSettings,
  parseSettings,
  resolveSettings,
} from "../../utils/schema";

const METHOD_KEYS = HYPERPARAMETER_SETTINGS.map(({ key }) => key);

/** Averaging is compared with boosting, and every other method with a forest. */
export const getDefaultVersus = (method: Settings["method"]): string =>
  METHODS[method].averagesTrees ? "gradient" : "forest";

/** Has every method setting: an omitted one is undefined, which resets it to its default. */
export function parseVersus(text: string): PartialSettings {
  const [method, ...pairs] = text.split(",");
  const parsed = parseSettings({
    ...Object.fromEntries(pairs.map((pair) => pair.split("_"))),
    method,
  });
  return Object.fromEntries(["method", ...METHOD_KEYS].map((key) => [key, parsed[key as Key]]));
}

export function formatVersus(settings: PartialSettings): string {
  const pairs = METHOD_KEYS.flatMap((key) => {
    const value = settings[key];
    return value === undefined ? [] : `${key}_${typeof value === "boolean" ? +value : value}`;
  });
  return [resolveSettings(settings).method, ...pairs].join();
}
