/** A job's progress with Stop, or the button that starts it. Nothing once it is done. */

import { ErrorMessage } from "../../components/common/ErrorMessage";
import { StopButton } from "../../components/common/StopButton";
import { formatPercent } from "../../utils/format";
import type { Job } from "./useJob";

export function JobProgress({ job, label }: { job: Job; label: string }) {
  if (job.status === "done") return null;
  const progress = job.value?.progress ?? 0;
  const isRunning = job.status === "running";
  const idleText = job.value
    ? `Stopped at ${formatPercent(progress, 0)}.`
    : "This many fits can take a while.";
  return (
    <div class="tune-progress" aria-busy={isRunning}>
      <ErrorMessage>{job.errorMessage}</ErrorMessage>
      {isRunning && <progress aria-label={label} value={progress} />}
      {!isRunning && !job.errorMessage && <p class="muted">{idleText}</p>}
      <StopButton
        class={isRunning ? undefined : "primary"}
        isRunning={isRunning}
        startLabel={job.status === "stopped" ? undefined : label}
        onStart={job.start}
        onStop={job.stop}
      />
    </div>
  );
}
