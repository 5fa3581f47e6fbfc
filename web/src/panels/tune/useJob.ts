/** Long engine calls that stream their progress, can be stopped, and are cached by a key. */

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { useRpc } from "../../components/common/useRpc";
import { callEngine } from "../../rpc/client";
import type { RpcResponse } from "../../rpc/protocol";
import { isRunComplete } from "../../state/completion";
import { requestedMetric } from "../../state/metric";
import { isGestureActive, settings } from "../../state/settings";
import { getFitSettings, type Key, type PartialSettings, pickSettings } from "../../utils/schema";

type PlanName = "tuning.describe_plan" | "leaderboard.describe_plan";
type JobName = "tuning.stream_scores" | "tuning.stream_nested_scores" | "leaderboard.stream_rows";

const MAX_CACHED_JOBS = 12;

/**
 * The plan for the fit settings, folds, metric and `viewKeys`. It is requested after the map's own run, and the
 * previous plan is returned until then.
 */
export function usePlan<Name extends PlanName>(name: Name, viewKeys: Key[] = []) {
  const request = {
    ...getFitSettings(settings.value),
    ...pickSettings(settings.value, ["folds", ...viewKeys]),
    metric: requestedMetric.value,
  };
  const isReady = isRunComplete.value && !isGestureActive.value;
  const state = useRpc<PlanName>(name, isReady ? { settings: request } : undefined);
  const isCurrent = isReady && !state.isPending;
  return {
    plan: state.value as RpcResponse<Name> | undefined,
    errorMessage: state.errorMessage,
    isCurrent,
    request: isCurrent ? request : undefined,
  };
}

interface JobState<T> {
  /** "waiting" has not started: it is expensive, or its plan is not current. */
  status: "waiting" | "running" | "stopped" | "done";
  value?: T;
  errorMessage?: string;
  controller?: AbortController;
}

export interface Job<T = { progress: number }> extends JobState<T> {
  start(): void;
  stop(): void;
}

const jobs = signal(new Map<string, JobState<unknown>>());

function updateJob(id: string, changes: Partial<JobState<unknown>>): void {
  const others = [...jobs.peek()].filter(([otherId]) => otherId !== id).slice(1 - MAX_CACHED_JOBS);
  jobs.value = new Map(others).set(id, { status: "waiting", ...jobs.peek().get(id), ...changes });
}

function startJob(id: string, name: JobName, request: PartialSettings): void {
  if (jobs.peek().get(id)?.status === "running") return;
  const controller = new AbortController();
  updateJob(id, { status: "running", controller, value: undefined, errorMessage: undefined });
  const options = {
    onValue: (value: unknown) => updateJob(id, { value }),
    signal: controller.signal,
  };
  callEngine(name, { settings: request }, options).then(
    () => updateJob(id, { status: "done" }),
    (error: Error) => updateJob(id, { status: "stopped", errorMessage: error.message }),
  );
}

function stopJob(id: string, status: "waiting" | "stopped"): void {
  const job = jobs.peek().get(id);
  if (job?.status !== "running") return;
  job.controller?.abort();
  updateJob(id, { status });
}

/**
 * The job for a plan's `key`. Unmounting or another key stops it.
 *
 * @param request The plan's settings, or undefined while the plan is not current.
 */
export function useJob<Name extends JobName>(
  name: Name,
  key: string,
  request: PartialSettings | undefined,
  isAutomatic: boolean,
): Job<RpcResponse<Name>> {
  const id = name + key;
  const state = (jobs.value.get(id) ?? { status: "waiting" }) as JobState<RpcResponse<Name>>;
  const start = () => request && startJob(id, name, request);
  const shouldStart = Boolean(request) && isAutomatic && state.status === "waiting";
  useLayoutEffect(() => () => stopJob(id, "waiting"), [id]);
  useLayoutEffect(() => {
    if (shouldStart) start();
  }, [id, shouldStart]);
  return {
    ...state,
    status: shouldStart ? "running" : state.status,
    start,
    stop: () => stopJob(id, "stopped"),
  };
}
