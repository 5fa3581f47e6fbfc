/** Which features the model depends on, by two measures that need not agree. */

import { useState } from "preact/hooks";
import {
  describeRound,
  getDisplayedRun,
  getEvaluationRequest,
  getSampleName,
  Progress,
  ReportBody,
  useEvaluation,
} from "../../components/report/report";
import { updateSettings } from "../../state/settings";
import { formatCount, formatNumber, formatPercent } from "../../utils/format";
import { Bar } from "./Bar";
import { formatPercentagePoints, rankFeatures } from "./figures";

export function Importance() {
  const [isEnabled, setEnabled] = useState(true);
  const state = useEvaluation(
    "evaluate.compute_importance",
    isEnabled ? getEvaluationRequest() : undefined,
  );
  const isClassification = getDisplayedRun().header.classes.length > 0;
  const formatIncrease = (value: number) =>
    isClassification ? formatPercentagePoints(value) : formatNumber(value, 2);
  return (
    <ReportBody state={state}>
      {({ round, rowCount, features, impurity, permutationMean, permutationStd }) => {
        const order = rankFeatures(features.length, permutationMean);
        const [maxImpurity, maxPermutation] = [Math.max(...impurity), Math.max(...permutationMean)];
        return (
          <>
            <p class="help">
              At {describeRound(round)}. <b>Permutation</b> is the rise in{" "}
              {isClassification ? "error, in percentage points," : "MSE"} on {formatCount(rowCount)}{" "}
              {getSampleName()} rows when that column is shuffled (mean ± s.d. of five shuffles).{" "}
              <b>Impurity</b> is a feature’s share of what the splits gained in training; it
              flatters features with many values.
            </p>
            <table class="bars importance">
              <thead>
                <tr>
                  <th>Feature</th>
                  <th>Permutation</th>
                  <th>Impurity</th>
                </tr>
              </thead>
              <tbody>
                {order.map((i) => (
                  <tr key={i}>
                    <th scope="row">
                      <button
                        type="button"
                        class="link"
                        title={`Show the effect of ${features[i]}`}
                        onClick={() => updateSettings({ report: "dependence", vary: i + 1 })}
                      >
                        {features[i]}
                      </button>
                    </th>
                    <Bar
                      kind="test"
                      share={permutationMean[i] / Math.max(maxPermutation, Number.MIN_VALUE)}
                      text={
                        i < permutationMean.length
                          ? `${formatIncrease(permutationMean[i])} ± ${formatIncrease(permutationStd[i])}`
                          : "…"
                      }
                    />
                    <Bar
                      kind="train"
                      share={impurity[i] / maxImpurity}
                      text={formatPercent(impurity[i])}
                    />
                  </tr>
                ))}
              </tbody>
            </table>
            {isEnabled && permutationMean.length < features.length && (
              <Progress
                label="Shuffling"
                value={permutationMean.length / features.length}
                onCancel={() => setEnabled(false)}
              />
            )}
            {!isEnabled && (
              <div class="report-progress">
                <button type="button" onClick={() => setEnabled(true)}>
                  Shuffle again
                </button>
              </div>
            )}
          </>
        );
      }}
    </ReportBody>
  );
}
