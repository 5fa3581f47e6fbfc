/** Text that describes a run, for titles, screen readers and exported images. */

import type { MemberErrors } from "../generated/rpc";
import { METHODS } from "../generated/schema";
import { getScoreName, type Run } from "../rpc/run";
import type { Metric } from "../rpc/snapshots";
import { requestedMetric, selectMetric } from "../state/metric";
import { getOpenTable } from "../state/tables";
import { formatCount, formatPlural } from "../utils/format";
import { getMetricInfo } from "../utils/metrics";
import { getOptionLabel } from "../utils/schema";

const getMethodSpec = (run: Run) => METHODS[run.settings.method];

export const getMethodName = (run: Run): string => getMethodSpec(run).title;

/** Longer file names are truncated, so that a title has room for the round. */
const MAX_NAME_LENGTH = 20;

export function getDatasetName(run: Run): string {
  const name = getOpenTable(run.settings)?.name;
  if (!name) return getOptionLabel("data", run.settings.data);
  return name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH - 1)}…` : name;
}

/** What one round adds. */
export function getRoundUnit(run: Run): "depth" | "tree" | "round" {
  const { isEnsemble, fitsResiduals } = getMethodSpec(run);
  if (!isEnsemble) return "depth";
  const hasTreePerClass = fitsResiduals && run.header.channelCount > 1;
  return run.settings.learner !== "tree" || hasTreePerClass ? "round" : "tree";
}

/** What rounds are counted in, as a heading. */
export const getRoundHeading = (run?: Run): string =>
  run && !getMethodSpec(run).isEnsemble ? "Depth" : "Round";

export function formatRound(run: Run, round: number, alone = 0): string {
  const unit = getRoundUnit(run);
  if (unit === "depth") return `depth ${alone || round}`;
  return alone ? `${unit} ${alone} alone` : formatPlural(round, unit);
}

/** The metric to draw: the selected one, or the error until its curves arrive. */
export function resolveMetric(run: Run): Metric {
  const metric = selectMetric(run, requestedMetric.value);
  return run.curves[metric] ? metric : "error";
}

/** For views that have only the error and the log loss. */
export const resolveErrorMetric = (run: Run): Metric =>
  resolveMetric(run) === "loss" ? "loss" : "error";

export const getMetricName = (run: Run, metric: Metric): string =>
  getMetricInfo(metric, run.settings.task).name;

export const formatScore = (run: Run, metric: Metric, value: number | undefined): string =>
  getMetricInfo(metric, run.settings.task).format(value);

/** A caveat for the run's scores, or "" if gradient boosting took every step in full. */
export function describeHalving({ result: end }: Run): string {
  if (!end?.halvedRoundCount) return "";
  const rounds = `${formatCount(end.halvedRoundCount)} of ${formatPlural(end.bestRound, "round")}`;
  return `In ${rounds}, steps that overshot were halved, which lowers the effective learning rate.`;
}

/** Whether a round's learner predicts the target, and differs from the model at that round. */
export const hasOwnScores = (run: Run): boolean =>
  getMethodSpec(run).isEnsemble && !getMethodSpec(run).fitsResiduals;

/** With `alone`, the only scores given are that learner's own `memberScores`. */
export function describeMap(
  run: Run,
  round: number,
  alone: number,
  memberScores?: MemberErrors,
): string {
  const { header, curves } = run;
  const axes = `${header.x.label} and ${header.y.label}`;
  const showsStep = alone > 0 && getMethodSpec(run).fitsResiduals;
  const subject = {
    classes: `Map of ${showsStep ? "the step in score" : "the predicted class"} over ${axes}`,
    curve: `Fitted ${header.target.label} against ${header.x.label}, with the residuals below`,
    surface: `Map of ${showsStep ? `the step in ${getScoreName(run)}` : `predicted ${header.target.label}`} over ${axes}`,
  }[header.kind];
  const description =
    `${subject}. ${getMethodName(run)}, ${formatRound(run, round, alone)}, on ${getDatasetName(run)} with ` +
    `${formatCount(header.trainRowCount)} training points.`;
  if (showsStep)
    return `${description} A step corrects the rounds before it, so it has no error of its own.`;
  const shownRound = alone || round;
  const modelScores = {
    train: curves.error.train?.[shownRound],
    test: curves.error.test?.[shownRound],
  };
  const scores = alone && hasOwnScores(run) ? memberScores : modelScores;
  if (!scores) return description;
  const [train, test] = [scores.train, scores.test].map((value) =>
    formatScore(run, "error", value ?? undefined),
  );
  return `${description} Training ${getMetricName(run, "error")} ${train}${header.testRowCount ? `, test ${test}` : ""}.`;
}
