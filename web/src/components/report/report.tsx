/** What the reports share: requests for the run and round on screen, and their loading states. */

import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { EvaluationRequest } from "../../generated/rpc";
import type { CallName, RpcRequest, RpcResponse } from "../../rpc/protocol";
import type { Run } from "../../rpc/run";
import { round, run, runSubscription } from "../../state/lab";
import { playing } from "../../state/playback";
import { ErrorMessage } from "../common/ErrorMessage";
import { type RpcState, useThrottledRpc } from "../common/useRpc";
import { formatRound, formatScore } from "../describe";
import "./report.css";

/** Only for views whose panel waits for a run. */
export const getDisplayedRun = (): Run => run.value as Run;

export const describeRound = (roundIndex: number): string =>
  formatRound(getDisplayedRun(), roundIndex);

/** An error rate, or an MSE. */
export const formatError = (value?: number | null): string =>
  formatScore(getDisplayedRun(), "error", value ?? undefined);

/** The rows that reports score: the test rows or, if there are none, the training rows. */
export const getSampleName = () => (getDisplayedRun().header.testRowCount ? "test" : "training");

export function TrainingRowsNote() {
  if (getDisplayedRun().header.testRowCount) return null;
  return (
    <p class="note">
      There are no test rows. The model has seen these rows, so the figures flatter it.
    </p>
  );
}

/** Changes with the data and the target. As a report's `key`, it keeps stale replies from showing. */
export const datasetKey = computed(() => {
  const fitted = run.value?.settings;
  const keys = ["data", "table", "task", "target", "columns", "transform", "cutoff"] as const;
  return fitted && keys.map((key) => fitted[key]).join();
});

/** Reports can be slow, and during playback a late one is better than none. */
const PLAYBACK_INTERVAL_MS = 60_000;

/** The request fields that select the run and round on screen. */
export const getEvaluationRequest = (): EvaluationRequest => ({
  settings: getDisplayedRun().request,
  round: round.value,
});

/** Sends `request` once the run has settled. With no request, nothing is pending. */
export function useEvaluation<Name extends CallName>(
  name: Name,
  request: RpcRequest<Name> | undefined,
): RpcState<RpcResponse<Name>> {
  const isSettled = runSubscription.isSettled.value;
  const intervalMs = playing.value ? PLAYBACK_INTERVAL_MS : 0;
  const state = useThrottledRpc(name, isSettled ? request : undefined, intervalMs);
  return { ...state, isPending: request !== undefined && (state.isPending || !isSettled) };
}

interface Props<T> {
  state: RpcState<T>;
  children(value: T): ComponentChildren;
}

export function ReportBody<T>({ state: { value, isPending, errorMessage }, children }: Props<T>) {
  return (
    <div class="report" aria-busy={isPending}>
      {errorMessage ? (
        <ErrorMessage>{errorMessage}</ErrorMessage>
      ) : value ? (
        children(value)
      ) : (
        <progress aria-label="Working" />
      )}
    </div>
  );
}

interface ProgressProps {
  label: string;
  value?: number;
  onCancel(): void;
}

export function Progress({ label, value, onCancel }: ProgressProps) {
  return (
    <div class="report-progress">
      <progress value={value} aria-label={label} />
      <button type="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  );
}
