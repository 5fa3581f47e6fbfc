/** The switch for nested cross-validation, and its result. */

import type { TuningPlanData } from "../../generated/rpc";
import { setting, updateSettings } from "../../state/settings";
import type { PartialSettings } from "../../utils/schema";
import { describeCandidate, listCandidates } from "./candidates";
import { JobProgress } from "./JobProgress";
import type { ScoreFormat } from "./score-format";
import { useJob } from "./useJob";

interface Props {
  plan: TuningPlanData;
  request?: PartialSettings;
  metric: ScoreFormat;
  /** The nested search waits for the plain one. */
  isSearchDone: boolean;
}

export function NestedScore(props: Props) {
  return (
    <div>
      <label class="check">
        <input
          type="checkbox"
          checked={setting.nested.value}
          onChange={(event) => updateSettings({ nested: event.currentTarget.checked || undefined })}
        />
        Nested cross-validation
      </label>
      {setting.nested.value && props.isSearchDone && <NestedResult {...props} />}
    </div>
  );
}

function NestedResult({ plan, request, metric }: Props) {
  const job = useJob("tuning.stream_nested_scores", plan.key, request, !plan.isNestedExpensive);
  if (job.status !== "done" || !job.value) return <JobProgress job={job} label="Run nested" />;
  const { summary, chosenIndices } = job.value;
  const candidates = listCandidates(plan.axes);
  const choices = [...new Set(chosenIndices)]
    .sort((a, b) => a - b)
    .map((index) => describeCandidate(candidates[index]));
  return (
    <p class="note">
      <strong data-figure="nested">
        {metric.formatMean(summary.means[0], summary.standardErrors[0])}
      </strong>{" "}
      is the score of the whole search. Each fold chose its best without its validation rows, so the
      luck of picking a winner is not in it.{" "}
      <span class="muted">They chose {choices.join("; ")}.</span>
    </p>
  );
}
