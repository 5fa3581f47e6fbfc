/** Every metric, with its confidence interval and the score of a constant model. */

import { getDisplayedRun } from "../../components/report/report";
import type { ScoreReport } from "../../generated/rpc";
import { METRICS } from "../../generated/schema";
import { requestedMetric, selectMetric } from "../../state/metric";
import { formatMetric, getMetricInfo } from "../../utils/metrics";
import "./score-table.css";

export function ScoreTable({ scores, sample }: ScoreReport) {
  const run = getDisplayedRun();
  const { classes, positiveClass } = run.header;
  const selected = getMetricInfo(selectMetric(run, requestedMetric.value), run.settings.task);
  const hasIntervals = sample === "test";
  return (
    <div>
      <table class="score-table">
        <thead>
          <tr>
            <th>Metric</th>
            <th>Score</th>
            {hasIntervals && <th>95% interval</th>}
            <th>Baseline</th>
          </tr>
        </thead>
        <tbody>
          {Object.entries(scores).map(([key, { value, low, high, baseline }]) => {
            const metric = METRICS[key as keyof typeof METRICS];
            const format = (score: number | null) => formatMetric(metric, score);
            return (
              <tr key={key} data-metric={key} aria-current={metric.label === selected.label}>
                <th scope="row">{metric.label}</th>
                <td>{format(value)}</td>
                {hasIntervals && (
                  <td>{low === null ? "–" : `${format(low)} to ${format(high)}`}</td>
                )}
                <td class="muted">{format(baseline)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {classes.length > 0 && (
        <p class="help">
          {classes.length > 2
            ? "AUC, precision, recall and F1 are means over the classes."
            : `Precision, recall and F1 are of “${classes[positiveClass]}”.`}
        </p>
      )}
    </div>
  );
}
