/** The settings of a fit, as a signal that playback and other view settings do not trigger. */

import { computed, type ReadonlySignal } from "@preact/signals";
import type { Settings } from "../../generated/schema";
import { getFitSettings, resolveSettings } from "../../utils/schema";

export function createFitSettingsSignal(
  source: ReadonlySignal<Settings>,
): ReadonlySignal<Settings> {
  // Signals compare strings by value, so equal JSON notifies no subscriber.
  const json = computed(() => JSON.stringify(getFitSettings(source.value)));
  return computed(() => resolveSettings(JSON.parse(json.value)));
}
