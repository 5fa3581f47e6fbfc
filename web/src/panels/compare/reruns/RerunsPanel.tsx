/** The curves as bands over new samples, and their statistics. */

import "./reruns.css";
import { useLayoutEffect } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { StopButton } from "../../../components/common/StopButton";
import { setting, updateSettings } from "../../../state/settings";
import { getDefaultComparison, isComparing } from "../second-configuration";
import { RerunFindings } from "./RerunFindings";
import {
  areResultsStale,
  rerunResults,
  rerunStatus,
  startReruns,
  stopReruns,
  subscribeToReruns,
} from "./reruns";

export function RerunsPanel() {
  useLayoutEffect(subscribeToReruns, []);
  const { state, errorMessage } = rerunStatus.value;
  return (
    <div class="stack reruns" aria-busy={state === "running"}>
      <div>
        <Progress />
        <ComparisonToggle />
      </div>
      <ErrorMessage>{errorMessage}</ErrorMessage>
      {rerunResults.value && (
        <div class={areResultsStale.value ? "stack reruns-stale" : "stack"}>
          <RerunFindings {...rerunResults.value} />
        </div>
      )}
    </div>
  );
}

function Progress() {
  const { key, state, errorMessage } = rerunStatus.value;
  const report = areResultsStale.value ? undefined : rerunResults.value?.report;
  if (errorMessage) return null;
  const noun = report?.isIndependent === false ? "splits" : "samples";
  const countText = report
    ? `${report.completedCount} of ${report.totalCount} fresh ${noun}`
    : "no rerun yet";
  const text = {
    running: report ? countText : "Rerunning…",
    stopped: `Stopped: ${countText}`,
    done: `${report?.totalCount} fresh ${noun}`,
  }[state];
  return (
    <div class="reruns-progress">
      <h3 data-figure="reruns">{text}</h3>
      <span class="visually-hidden" role="status">
        {state !== "running" && text}
      </span>
      {state === "running" && (
        <progress
          aria-label="Reruns"
          value={report ? report.completedCount / report.totalCount : 0}
        />
      )}
      {state !== "done" && (
        <StopButton
          disabled={!key}
          isRunning={state === "running"}
          onStart={startReruns}
          onStop={stopReruns}
        />
      )}
    </div>
  );
}

function ComparisonToggle() {
  const setComparing = (both: boolean) =>
    updateSettings(
      both
        ? { both: undefined, versus: setting.versus.peek() || getDefaultComparison() }
        : { both },
    );
  return (
    <div class="row space-between">
      <label class="check">
        <input
          type="checkbox"
          checked={isComparing.value}
          onChange={(event) => setComparing(event.currentTarget.checked)}
        />
        Against a second set-up
      </label>
      {isComparing.value && (
        <button
          type="button"
          class="link"
          onClick={() => updateSettings({ panel: "compare", linear: undefined })}
        >
          Change it
        </button>
      )}
    </div>
  );
}
