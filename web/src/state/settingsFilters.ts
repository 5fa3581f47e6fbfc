/** Selects the settings that may be shared, and those that only control presentation. */

import type { Settings } from "../generated/schema";
import {
  ALL_SETTINGS,
  isApplicable,
  type Key,
  type PartialSettings,
  PRESENTATION_KEYS,
} from "../utils/schema";

export const usesOwnTable = (settings: Settings): boolean => settings.data === "table";

/** Every setting that applies, defaults included, except private ones. */
export const getPublicSettings = (settings: Settings): PartialSettings =>
  Object.fromEntries(
    ALL_SETTINGS.filter((setting) => !setting.private && isApplicable(setting.key, settings)).map(
      ({ key }) => [key, settings[key]],
    ),
  );

export const pickPresentationSettings = (settings: PartialSettings): PartialSettings =>
  Object.fromEntries(
    Object.entries(settings).filter(([key]) => PRESENTATION_KEYS.includes(key as Key)),
  );

export const omitPresentationSettings = (settings: PartialSettings): PartialSettings =>
  Object.fromEntries(
    Object.entries(settings).filter(([key]) => !PRESENTATION_KEYS.includes(key as Key)),
  );
