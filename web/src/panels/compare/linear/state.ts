/** The linear model of the data on screen, as a run that the map can draw. */

import { computed, effect, signal } from "@preact/signals";
import type { LinearFit } from "../../../generated/rpc";
import { callEngine } from "../../../rpc/client";
import { appendSnapshot, type Run } from "../../../rpc/run";
import type { Snapshot } from "../../../rpc/snapshots";
import { run, runSubscription } from "../../../state/lab";
import { requestedMetric } from "../../../state/metric";
import { setting } from "../../../state/settings";

export interface LinearComparison {
  fit: LinearFit;
  linearRun: Run;
  /** Set-up 1 on the extended map, with the setting `beyond`. */
  extendedRun?: Run;
}

const response = signal<{ key?: string; comparison?: LinearComparison; errorMessage?: string }>({});

/** Undefined until the run on screen belongs to the current settings. */
const requestKey = computed(() => {
  if (!runSubscription.isCurrent.value || !run.value) return undefined;
  const viewSettings = { beyond: setting.beyond.value, metric: requestedMetric.value };
  return JSON.stringify({ ...run.value.request, ...viewSettings });
});

/** It stays on screen until the next one arrives. */
export const linearComparison = computed(() => response.value.comparison);
export const isLinearPending = computed(
  () => !runSubscription.errorMessage.value && response.value.key !== (requestKey.value ?? ""),
);
export const linearErrorMessage = computed(() => response.value.errorMessage);

/** Keeps the comparison current, until the function that this returns is called. */
export function subscribeToLinearFit(): () => void {
  if (isLinearPending.peek()) response.value = {};
  return effect(() => {
    const [key, base] = [requestKey.value, run.peek()];
    if (!key || !base || key === response.peek().key) return;
    const controller = new AbortController();
    let extendedRun: Run | undefined;
    const onValue = (value: Snapshot | LinearFit) => {
      if ("batch" in value) extendedRun = appendSnapshot(extendedRun, base.request, value);
      else {
        const linearRun = buildLinearRun(extendedRun ?? base, value);
        response.value = { key, comparison: { fit: value, linearRun, extendedRun } };
      }
    };
    const options = { onValue, signal: controller.signal };
    callEngine("compare.stream_linear_fit", { settings: JSON.parse(key) }, options).catch(
      (error: Error) => {
        response.value = { key, errorMessage: error.message };
      },
    );
    return () => controller.abort();
  });
}

/** The axes and points of `base`, with the linear model as round 0. It is drawn as one tree is. */
function buildLinearRun(base: Run, { round }: LinearFit): Run {
  return {
    ...base,
    settings: { ...base.settings, method: "tree" },
    header: { ...base.header, aggregation: "sum" },
    rounds: [Object.fromEntries(Object.entries(round).filter(([, array]) => array))],
    lastReceivedRound: 0,
  };
}
