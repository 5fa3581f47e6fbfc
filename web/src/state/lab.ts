/** The displayed run and the current round. */

import { computed, signal } from "@preact/signals";
import { getLastRound, resolveRound } from "../rpc/run";
import { decodeMessage } from "../rpc/serialization";
import type { Snapshot } from "../rpc/snapshots";
import { defaultRunUrl } from "../utils/assets";
import type { PartialSettings } from "../utils/schema";
import { RunSubscription } from "./runSubscription";
import { setting, settings } from "./settings";

export const runSubscription = new RunSubscription(settings);
export const run = runSubscription.run;

/** The round that is drawn. */
export const round = computed(() => (run.value ? resolveRound(run.value, setting.round.value) : 0));

/** The subscription to the compared settings, while it shares the timeline. */
export const comparisonSubscription = signal<RunSubscription | undefined>(undefined);

/** The run that playback follows: of two, the longer. The other waits at its last round. */
export const timelineRun = computed(() => {
  const [first, second] = [run.value, comparisonSubscription.value?.run.value];
  return first && second && getLastRound(second) > getLastRound(first) ? second : first;
});

/** The playback position on the timeline. With one run, this is `round`. */
export const playbackPosition = computed(() =>
  timelineRun.value ? resolveRound(timelineRun.value, setting.round.value) : 0,
);

/** The tree under the pointer in the strip, or 0. */
export const hoveredRound = signal(0);

/** The round whose tree is shown alone on the map, or 0. */
export const isolatedRound = computed(() => {
  const roundIndex = hoveredRound.value || setting.alone.value;
  return run.value?.rounds[roundIndex] ? roundIndex : 0;
});

/** The round that inspectors explain: the selected tree's, or else the one that is drawn. */
export const inspectedRound = computed(() =>
  setting.alone.value > 0 && run.value ? resolveRound(run.value, setting.alone.value) : round.value,
);

/** Fetches the default run, which the build computed, so that the map is drawn before Python starts. */
export async function loadDefaultRun(): Promise<void> {
  const response = await fetch(defaultRunUrl);
  const defaultRun = decodeMessage<{ settings: PartialSettings; snapshots: Snapshot[] }>(
    await response.arrayBuffer(),
  );
  runSubscription.setPrecomputedRun(defaultRun.settings, defaultRun.snapshots);
}
