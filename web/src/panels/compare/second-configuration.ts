/** The state of the second configuration, which the link holds as `versus`. */

import { computed, effect, untracked } from "@preact/signals";
import { type Experiment, switchMethodFamily } from "../../state/document";
import { comparisonSubscription } from "../../state/lab";
import { RunSubscription } from "../../state/runSubscription";
import { explicitSettings, setting, updateSettings } from "../../state/settings";
import { type PartialSettings, resolveSettings } from "../../utils/schema";
import { formatVersus, getDefaultVersus, parseVersus } from "./versus";

export const getDefaultComparison = (): string => getDefaultVersus(setting.method.value);

const secondOverrides = computed(() => parseVersus(setting.versus.value || getDefaultComparison()));

export const secondSettings = computed(() => {
  const all = Object.entries({ ...explicitSettings.value, ...secondOverrides.value });
  return resolveSettings(Object.fromEntries(all.filter(([, value]) => value !== undefined)));
});

export const secondSubscription = new RunSubscription(secondSettings);

/** Whether the open panel shows two configurations. */
export const isComparing = computed(
  () =>
    (setting.panel.value === "compare" && !setting.linear.value) ||
    (setting.panel.value === "luck" && setting.both.value && setting.versus.value !== ""),
);

const getFirstConfiguration = (): PartialSettings => ({
  ...explicitSettings.peek(),
  method: setting.method.peek(),
});

/** The second configuration's depth and rate for the method families that it is not using. */
let familySettings: Experiment["familySettings"];

export function updateSecondConfiguration(changes: PartialSettings): void {
  const next = switchMethodFamily({ settings: secondOverrides.peek(), familySettings }, changes);
  familySettings = next.familySettings;
  updateSettings({ versus: formatVersus(next.settings) });
}

export const copyFirstConfiguration = () =>
  updateSettings({ versus: formatVersus(getFirstConfiguration()) });

export const swapConfigurations = () =>
  updateSettings({ ...secondOverrides.peek(), versus: formatVersus(getFirstConfiguration()) });

/** Fits the second configuration, on the first's timeline, only while it is on screen. */
export function subscribeToSecondRun(): void {
  // Written into the link at once, or it would change whenever the first method did.
  effect(() => {
    if (isComparing.value && !setting.versus.value)
      updateSettings({ versus: getDefaultComparison() });
  });
  effect(() => {
    if (!isComparing.value) return;
    comparisonSubscription.value = secondSubscription;
    const stop = untracked(() => secondSubscription.subscribeToSettings());
    return () => {
      stop();
      comparisonSubscription.value = undefined;
      secondSubscription.run.value = undefined;
    };
  });
}
