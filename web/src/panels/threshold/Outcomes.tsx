/** The confusion matrix at the threshold, and the scores that follow from it. */

import type { ThresholdReport } from "../../generated/rpc";
import { formatCount, formatPercent } from "../../utils/format";
import { getSideNames } from "./draw";
import { thresholdIndex } from "./state";

export function Outcomes(report: ThresholdReport) {
  const { sweep } = report;
  const index = thresholdIndex.value;
  const names = getSideNames(report);
  const rows = [
    [sweep.trueNegatives[index], sweep.falsePositives[index]],
    [sweep.falseNegatives[index], sweep.truePositives[index]],
  ];
  const scores = { Precision: sweep.precision, Recall: sweep.recall, F1: sweep.f1 };
  return (
    <div class="threshold-outcomes">
      <section class="confusion" aria-label="Confusion matrix">
        <table>
          <thead>
            <tr>
              <th class="muted">Predicted →</th>
              {names.map((name, side) => (
                <th key={side} scope="col" title={name}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((counts, actual) => (
              <tr key={actual}>
                <th scope="row" title={names[actual]}>
                  <span class="muted">Is</span> {names[actual]}
                </th>
                {counts.map((count, predicted) => (
                  <td
                    key={predicted}
                    class={predicted === actual ? "correct" : "incorrect"}
                    title={`${predicted === actual ? "True" : "False"} ${predicted ? "positives" : "negatives"}`}
                    style={{ "--share": count / (counts[0] + counts[1] || 1) }}
                  >
                    {formatCount(count)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <dl>
        {Object.entries(scores).map(([label, values]) => (
          <div key={label}>
            <dt class="muted">{label}</dt>
            <dd data-figure={label.toLowerCase()}>{formatPercent(values[index])}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
