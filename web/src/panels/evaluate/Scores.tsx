/** Test scores: confusion matrix and ROC, or predicted against actual. */

import { HalvingNote } from "../../components/curves/HalvingNote";
import {
  describeRound,
  formatError,
  getDisplayedRun,
  getEvaluationRequest,
  getSampleName,
  ReportBody,
  TrainingRowsNote,
  useEvaluation,
} from "../../components/report/report";
import type { ClassificationScores, RegressionScores } from "../../generated/rpc";
import { theme } from "../../state/theme";
import { capitalize, formatCount, formatPercent } from "../../utils/format";
import { computeExtent } from "./figures";
import { getClassLineStyle, Plot } from "./Plot";
import { ScoreTable } from "./ScoreTable";

export function Scores() {
  return (
    <ReportBody state={useEvaluation("evaluate.compute_scores", getEvaluationRequest())}>
      {(report) => {
        const { details, rowCount } = report;
        const isClassification = details.task === "classification";
        const { value, baseline } = report.scores[isClassification ? "error_rate" : "mse"];
        return (
          <>
            <p data-verdict>
              At {describeRound(report.round)}, on {formatCount(rowCount)} {getSampleName()} rows:{" "}
              <b>
                {isClassification ? "error" : "MSE"} {formatError(value)}
              </b>
              , against {formatError(baseline)} for always answering{" "}
              {isClassification ? "the commonest class" : "the mean"}.
            </p>
            <TrainingRowsNote />
            <HalvingNote run={getDisplayedRun()} />
            <ScoreTable {...report} />
            {report.split && (
              <p class="help" data-split>
                {report.split.description}
              </p>
            )}
            {isClassification && <Confusion {...details} />}
            {isClassification ? (
              <Roc {...details} />
            ) : (
              <PredictedAgainstActual {...details} rowCount={rowCount} />
            )}
          </>
        );
      }}
    </ReportBody>
  );
}

function Confusion({ classes, confusion }: ClassificationScores) {
  const classCount = classes.length;
  // Where the names would not fit across, the rows are numbered and the columns use the numbers.
  const isNumbered =
    classCount > 2 && classes.join("  ").length > 36 && classes.some((c) => c.length > 3);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must take the keyboard
    <section class="confusion" tabIndex={0} aria-label="Confusion matrix">
      <table>
        <thead>
          <tr>
            <td />
            <th colSpan={classCount} scope="colgroup" class="muted">
              Predicted
            </th>
            <td />
          </tr>
          <tr>
            <th class="muted">Actual</th>
            {classes.map((name, k) => (
              <th key={name} scope="col" title={name}>
                {isNumbered ? k + 1 : name}
              </th>
            ))}
            <th class="muted">Right</th>
          </tr>
        </thead>
        <tbody>
          {classes.map((name, actual) => {
            const row = Array.from(
              confusion.subarray(actual * classCount, (actual + 1) * classCount),
            );
            const total = row.reduce((sum, cell) => sum + cell);
            return (
              <tr key={name}>
                <th scope="row">
                  {isNumbered && <span class="muted">{actual + 1}. </span>}
                  {name}
                </th>
                {row.map((cell, predicted) => (
                  <td
                    key={predicted}
                    class={predicted === actual ? "correct" : "incorrect"}
                    style={{ "--share": cell / (total || 1) }}
                  >
                    {formatCount(cell)}
                  </td>
                ))}
                <td class="muted">{formatPercent(row[actual] / total, 0)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}

function Roc({ classes, rocCurves }: ClassificationScores) {
  const isBinary = classes.length === 2;
  // With two classes, the first one's curve is only the mirror image of the second's.
  const curves = rocCurves.flatMap((roc, k) =>
    roc && !(isBinary && k === 0)
      ? {
          label: `${classes[k]}: area ${roc.area.toFixed(3)}`,
          x: roc.falsePositiveRate,
          y: roc.truePositiveRate,
          ...(isBinary
            ? { colour: theme.value.test, dash: [] }
            : getClassLineStyle(k, classes.length)),
        }
      : [],
  );
  const rate = { low: 0, high: 1, format: (value: number) => formatPercent(value, 0) };
  const chance = { label: "Chance", x: [0, 1], y: [0, 1], colour: theme.value.muted };
  return (
    <>
      <h3>ROC curve{!isBinary && ", each class against the rest"}</h3>
      <Plot
        label={`ROC curve. ${curves.map(({ label }) => label).join("; ")}.`}
        x={{ ...rate, label: "False positive rate" }}
        y={{ ...rate, label: "True positive rate" }}
        series={[...curves, { ...chance, dash: [3, 3], guide: true }]}
      />
    </>
  );
}

function PredictedAgainstActual({
  actual,
  predicted,
  rowCount,
  isTargetDate,
}: RegressionScores & { rowCount: number }) {
  const target = getDisplayedRun().header.target.label;
  const range = computeExtent(actual, predicted);
  const limits = [range.low, range.high];
  const pointsLabel =
    actual.length < rowCount
      ? `${formatCount(actual.length)} of the ${getSampleName()} rows`
      : `${capitalize(getSampleName())} rows`;
  return (
    <Plot
      label={`Predicted against actual ${target}.`}
      x={{ ...range, isDate: isTargetDate, label: `Actual ${target}` }}
      y={{ ...range, isDate: isTargetDate, label: `Predicted ${target}` }}
      series={[
        { label: pointsLabel, x: actual, y: predicted, colour: theme.value.test, dots: true },
        {
          label: "Exactly right",
          x: limits,
          y: limits,
          colour: theme.value.muted,
          dash: [3, 3],
          guide: true,
        },
      ]}
    />
  );
}
