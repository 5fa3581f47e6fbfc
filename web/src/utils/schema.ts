/** Queries on the settings schema, which Python generates. Validation happens in Python. */

import {
  type Condition,
  type Option,
  SCHEMA,
  type Settings,
  type Value,
} from "../generated/schema";

export type { Option, Range, Setting, Value } from "../generated/schema";
export type Key = keyof Settings;
export type PartialSettings = Partial<Settings>;

export const ALL_SETTINGS = Object.values(SCHEMA);

/** The settings of a method, without the choice of method itself. */
export const HYPERPARAMETER_SETTINGS = ALL_SETTINGS.filter(
  ({ group }) => group === "method" || group === "more",
);

/** The choices that belong to one table, such as its target, columns and map axes. */
export const TABLE_KEYS = ALL_SETTINGS.filter(
  ({ when, key }) => when.data?.includes("table") || key === "vary",
).map(({ key }) => key);

/** Settings that control how the page is presented, and are no part of an experiment. */
export const PRESENTATION_KEYS: Key[] = ["embed", "hide", "autoplay", "theme", "present"];

/** The values of `keys`. An absent key maps to undefined, which resets it when merged. */
export const pickSettings = (settings: PartialSettings, keys: readonly Key[]): PartialSettings =>
  Object.fromEntries(keys.map((key) => [key, settings[key]]));

export const isKey = (key: string): key is Key => Object.hasOwn(SCHEMA, key);

export const matchesCondition = (when: Condition, settings: PartialSettings): boolean =>
  Object.entries(when).every(([key, values]) => values.includes(settings[key as Key] as Value));

export const isApplicable = (key: Key, settings: Settings): boolean =>
  matchesCondition(SCHEMA[key].when, settings);

export const getOptions = (key: Key, settings: PartialSettings): Option[] =>
  SCHEMA[key].options.filter((option) => matchesCondition(option.when, settings));

/** Whether a value is an available option under `settings`. True if `key` has no options. */
export const isOptionAvailable = (
  key: Key,
  value: Value | undefined,
  settings: PartialSettings,
): boolean =>
  !SCHEMA[key].options.length || getOptions(key, settings).some((option) => option.value === value);

export const getOptionLabel = (key: Key, value: Value): string =>
  SCHEMA[key].options.find((option) => option.value === value)?.label ?? String(value);

/** Every setting, with the default in place of any value that is absent or does not apply. */
export function resolveSettings(chosen: PartialSettings): Settings {
  const settings: Record<string, Value> = { ...chosen };
  for (const { key, when, specialDefaults, default: defaultValue } of ALL_SETTINGS) {
    if (
      chosen[key] !== undefined &&
      isOptionAvailable(key, chosen[key], settings) &&
      matchesCondition(when, settings)
    )
      continue;
    settings[key] =
      specialDefaults.find(([when]) => matchesCondition(when, settings))?.[1] ?? defaultValue;
  }
  return settings as unknown as Settings;
}

/** The settings that affect the fit, which are sent to the engine. */
export const getFitSettings = (settings: Settings): PartialSettings =>
  Object.fromEntries(
    ALL_SETTINGS.filter(({ group, key }) => group !== "view" && isApplicable(key, settings)).map(
      ({ key }) => [key, settings[key]],
    ),
  );

/** A string that is equal for two sets of settings exactly if they produce the same run. */
export const getFitKey = (chosen: PartialSettings): string =>
  JSON.stringify(getFitSettings(resolveSettings(chosen)));

/** Converts text values to each setting's type, omitting unknown keys and unparsable values. */
export function parseSettings(given: Record<string, unknown>): PartialSettings {
  const chosen: Record<string, Value> = {};
  for (const [key, value] of Object.entries(given)) {
    if (!isKey(key)) continue;
    const { range, options, default: defaultValue } = SCHEMA[key];
    const text = String(value);
    if (typeof defaultValue === "boolean") chosen[key] = /^(1|true)$/i.test(text);
    else if (range) {
      if (text.trim() && Number.isFinite(Number(text))) chosen[key] = Number(text);
    } else if (!options.length || options.some((option) => option.value === text))
      chosen[key] = text;
  }
  return chosen;
}
