/** A run's curves, in the form that canvas/curves.ts takes. */

import type { CurveChart, Line } from "../../canvas/curves";
import type { Theme } from "../../canvas/palette";
import { getLastRound, type Run } from "../../rpc/run";
import type { Metric, Sample } from "../../rpc/snapshots";
import { formatPercent } from "../../utils/format";
import { getMetricInfo } from "../../utils/metrics";
import { getRoundUnit } from "../describe";

export const SAMPLE_NAMES: Record<Sample, string> = {
  train: "Train",
  test: "Test",
  oob: "Out of bag",
  validation: "Validation",
};

const DASHES: Partial<Record<Sample, number[]>> = { oob: [2, 2], validation: [6, 3] };

/** The samples that have a curve. The test curve is there, but blank, without test rows. */
export const listSamples = (run: Run): Sample[] =>
  (Object.keys(SAMPLE_NAMES) as Sample[]).filter((sample) => run.curves.error[sample]);

export const listScoredSamples = (run: Run): Sample[] =>
  listSamples(run).filter((sample) => sample !== "test" || run.header.testRowCount);

export function buildCurveChart(run: Run, round: number, metric: Metric, theme: Theme): CurveChart {
  const marks: Partial<Record<Sample, Line["mark"]>> = {};
  const bestRound = run.bestTestRounds[metric];
  if (bestRound) marks.test = { round: bestRound, label: "Best test" };
  if (run.result?.bestRound) marks.validation = { round: run.result.bestRound, label: "Kept" };
  const lines = listScoredSamples(run).map((sample) => ({
    label: SAMPLE_NAMES[sample],
    colour: theme[sample],
    dash: DASHES[sample],
    values: run.curves[metric]?.[sample] ?? [],
    mark: marks[sample],
  }));
  const { label, isPercentage, greaterIsBetter } = getMetricInfo(metric, run.settings.task);
  const y = {
    label: label === "MSE" ? "Mean squared error" : label,
    format: isPercentage ? (v: number) => `${Number.parseFloat(formatPercent(v, 2))}%` : undefined,
  };
  const xLabel = { depth: "Depth", tree: "Trees", round: "Rounds" }[getRoundUnit(run)];
  return { lines, round, lastRound: getLastRound(run), xLabel, y, greaterIsBetter };
}

/** What the metric's label leaves unsaid: the class that it refers to, or why it is the default. */
export function describeMetric({ header }: Run, metric: Metric): string {
  const positiveName = `“${header.classes[header.positiveClass]}”`;
  if (metric === "balanced_accuracy") {
    const isDefault = header.defaultMetric === metric;
    return `The classes’ mean recall${isDefault ? `: the error rate hides the rare ${positiveName}` : ""}.`;
  }
  if (!["auc", "precision", "recall", "f1"].includes(metric)) return "";
  if (header.classes.length > 2) return "The mean of each class against the rest.";
  return metric === "auc" ? "" : `Of ${positiveName}.`;
}
