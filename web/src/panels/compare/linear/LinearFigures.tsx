/** Set-up 1's scores beside the linear model's, and the switch that extends the maps. */

import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { MetricSelect } from "../../../components/curves/MetricSelect";
import { formatScore, getMetricName } from "../../../components/describe";
import { setting, updateSettings } from "../../../state/settings";
import { comparedRuns, metric } from "../compared-runs";
import { isLinearPending, linearComparison, linearErrorMessage } from "./state";

export function LinearFigures() {
  const [first] = comparedRuns.value;
  if (!first) return null;
  const { run, round, name } = first;
  const fit = linearComparison.value?.fit;
  const rows = [
    { sample: "train", label: "Train", score: fit?.trainScore },
    { sample: "test", label: "Test", score: fit?.testScore },
  ] as const;
  return (
    <>
      <ErrorMessage>{linearErrorMessage.value}</ErrorMessage>
      {fit && (
        <table class="numbers linear-table">
          <thead>
            <tr>
              <td />
              <th scope="col">{name}</th>
              <th scope="col">{fit.title}</th>
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, run.header.testRowCount ? 2 : 1).map(({ sample, label, score }) => (
              <tr key={sample}>
                <th scope="row">
                  {label} {getMetricName(run, metric.value)}
                </th>
                <td data-figure={`${sample}-1`}>
                  {formatScore(run, metric.value, run.curves[metric.value]?.[sample]?.[round])}
                </td>
                <td
                  data-figure={`${sample}-linear`}
                  class={isLinearPending.value ? "muted" : undefined}
                >
                  {formatScore(run, metric.value, score ?? undefined)}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <MetricSelect />
      <label class="check">
        <input
          type="checkbox"
          checked={setting.beyond.value}
          onChange={(event) => updateSettings({ beyond: event.currentTarget.checked || undefined })}
        />
        Show beyond the training range
      </label>
      {setting.beyond.value && (
        <p class="note">
          Dashed lines mark the training range. Past them a tree has no more thresholds, so it
          repeats its value at the edge, while the linear model keeps its slope. The training rows
          cannot say which is right.
        </p>
      )}
    </>
  );
}
