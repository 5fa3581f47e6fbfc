/** The reruns of the configurations on screen, which the panel and its stage both draw. */

import { computed, effect, signal, untracked } from "@preact/signals";
import type { RerunReport } from "../../../generated/rpc";
import { callEngine } from "../../../rpc/client";
import { isRunComplete } from "../../../state/completion";
import { isGestureActive, setting } from "../../../state/settings";
import { type ComparedRun, comparedRuns } from "../compared-runs";

interface RerunStatus {
  /** The requests that this answers. */
  key: string;
  state: "running" | "stopped" | "done";
  errorMessage?: string;
}

/** A report and its configurations. It stays on screen until the next one arrives. */
export const rerunResults = signal<
  { key: string; report: RerunReport; configurations: ComparedRun[] } | undefined
>(undefined);

const lastStatus = signal<RerunStatus>({ key: "", state: "stopped" });
let abortController = new AbortController();

const isIdle = computed(() => isRunComplete.value && !isGestureActive.value);

/** Empty until the lab's own runs have arrived, as they come first. */
const requestKey = computed(() => {
  const ready =
    isIdle.value &&
    comparedRuns.value.length &&
    comparedRuns.value.every((s) => s.subscription.isCurrent.value);
  return ready ? JSON.stringify(comparedRuns.value.map(({ run }) => run.request)) : "";
});

export const rerunStatus = computed(
  (): RerunStatus =>
    requestKey.value && lastStatus.value.key === requestKey.value
      ? lastStatus.value
      : { key: "", state: isIdle.value && !requestKey.value ? "stopped" : "running" },
);

/** Whether `rerunResults` are for earlier settings. */
export const areResultsStale = computed(() => rerunResults.value?.key !== requestKey.value);

/** The round that the figures are for. The end of the timeline means every rerun's own end. */
export const reportRound = computed(() => {
  const last = Math.max(
    0,
    ...(rerunResults.value?.report.summaries ?? []).map(({ maxRoundCount }) => maxRoundCount),
  );
  return setting.round.value < 0 ? last : Math.min(Math.floor(setting.round.value), last);
});

export function startReruns(): void {
  const [key, configurations] = [requestKey.peek(), comparedRuns.peek()];
  abortController.abort();
  abortController = new AbortController();
  lastStatus.value = { key, state: "running" };
  const onValue = (report: RerunReport) => {
    rerunResults.value = { key, report, configurations };
  };
  callEngine(
    "repeated_runs.rerun_configurations",
    { configurations: JSON.parse(key) },
    { onValue, signal: abortController.signal },
  ).then(
    () => {
      lastStatus.value = { key, state: "done" };
    },
    (error: Error) => {
      rerunResults.value = undefined;
      lastStatus.value = { key, state: "done", errorMessage: error.message };
    },
  );
}

export function stopReruns(): void {
  abortController.abort();
  if (areResultsStale.peek()) rerunResults.value = undefined;
  lastStatus.value = { key: requestKey.peek(), state: "stopped" };
}

/** Reruns whatever is on screen, until the function that this returns is called. */
export function subscribeToReruns(): () => void {
  if (areResultsStale.peek()) rerunResults.value = undefined;
  return effect(() => {
    const key = requestKey.value;
    const isCached = lastStatus.peek().key === key && lastStatus.peek().state === "done";
    if (key && (!isCached || areResultsStale.peek())) untracked(startReruns);
    return () => abortController.abort();
  });
}
