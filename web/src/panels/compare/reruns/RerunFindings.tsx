/** The figures and curves of a report, at the round on screen. */

import { CurvesCanvas } from "../../../components/curves/CurvesCanvas";
import { MetricChoice } from "../../../components/curves/MetricChoice";
import { formatScore, getMetricName, resolveErrorMetric } from "../../../components/describe";
import { METHODS } from "../../../generated/schema";
import type { Metric } from "../../../rpc/snapshots";
import { theme } from "../../../state/theme";
import { formatNumber } from "../../../utils/format";
import { type ComparisonRow, ComparisonTable } from "../ComparisonTable";
import { type ComparedRun, describeConfiguration, getRunColour } from "../compared-runs";
import { LossNotes } from "../LossNotes";
import {
  buildBandChart,
  buildChart,
  describeHalvedReruns,
  hasSpread,
  type RerunResults,
} from "./charts";
import { reportRound } from "./reruns";
import { formatHeadline, formatJudgement } from "./verdict";

export function RerunFindings({ report, configurations }: RerunResults) {
  const { run } = configurations[0];
  const metric = resolveErrorMetric(run);
  const name = getMetricName(run, metric);
  const formatAtRound = (values: Float64Array) =>
    formatScore(run, metric, values[reportRound.value]);
  const getBands = ({ number }: ComparedRun) => report.summaries[number - 1].bands[metric];
  const rows: ComparisonRow[] = [
    {
      id: "mean",
      label: `Mean test ${name}`,
      cell: (configuration) => formatAtRound(getBands(configuration).test.mean),
    },
    {
      id: "band",
      label: "Middle 80% of reruns",
      cell: (configuration) =>
        hasSpread(report)
          ? `${formatAtRound(getBands(configuration).test.low)} to ${formatAtRound(getBands(configuration).test.high)}`
          : "–",
    },
    {
      id: "train",
      label: `Mean train ${name}`,
      cell: (configuration) => formatAtRound(getBands(configuration).train.mean),
    },
  ];
  const means = configurations
    .map(
      (configuration) =>
        `${configuration.name} ${formatAtRound(getBands(configuration).test.mean)}`,
    )
    .join(", ");
  return (
    <>
      {report.pairedComparisons && (
        <Verdict report={report} configurations={configurations} metric={metric} />
      )}
      <CurvesCanvas
        chart={buildBandChart({ report, configurations }, metric)}
        label={`Mean curves with bands. Mean test ${name} at round ${reportRound.value}: ${means}.`}
      />
      <ComparisonTable configurations={configurations} rows={rows} />
      <LossNotes configurations={configurations} />
      {describeHalvedReruns({ report, configurations }).map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
      <p class="help">
        {hasSpread(report)
          ? "Lines are means, and bands hold the middle 80%."
          : "It takes a second rerun to measure any spread."}{" "}
        {report.samplingDescription}
        {report.summaries.some(({ endedEarlyCount }) => endedEarlyCount) &&
          " A rerun that ends early counts from then on as the model that it kept."}
      </p>
      <MetricChoice run={run} metric={metric} />
      <BiasVariance report={report} configurations={configurations} />
      <Correlation report={report} configurations={configurations} />
    </>
  );
}

function Verdict({ report, configurations, metric }: RerunResults & { metric: Metric }) {
  const comparison = report.pairedComparisons?.[metric];
  if (!comparison) return null;
  const result = {
    names: configurations.map(describeConfiguration),
    metricName: getMetricName(configurations[0].run, metric),
    winCounts: [
      comparison.firstWinCounts[reportRound.value],
      comparison.secondWinCounts[reportRound.value],
    ],
    rerunCount: report.completedCount,
    pValue: comparison.pValues[reportRound.value],
    isIndependent: report.isIndependent,
  };
  return (
    <p class="note" data-figure="verdict">
      <b>{formatHeadline(result)}</b> {formatJudgement(result)}
    </p>
  );
}

function BiasVariance({ report, configurations }: RerunResults) {
  const decompositions = report.summaries.flatMap((summary) => summary.decomposition ?? []);
  if (!decompositions.length) return null;
  const getTerms = ({ number }: ComparedRun) => decompositions[number - 1];
  const getBias = (configuration: ComparedRun) =>
    getTerms(configuration).biasSquared[reportRound.value];
  const getVariance = (configuration: ComparedRun) =>
    getTerms(configuration).variance[reportRound.value];
  const rows: ComparisonRow[] = [
    { id: "bias", label: "Bias²", cell: (configuration) => formatNumber(getBias(configuration)) },
    {
      id: "variance",
      label: "+ Variance",
      cell: (configuration) => formatNumber(getVariance(configuration)),
    },
    {
      id: "noise",
      label: "+ Noise",
      cell: (configuration) => formatNumber(getTerms(configuration).noise),
    },
    {
      id: "expected",
      label: "= Expected test MSE",
      cell: (configuration) =>
        formatNumber(
          getBias(configuration) + getVariance(configuration) + getTerms(configuration).noise,
        ),
    },
  ];
  const lines = configurations.flatMap((configuration) => {
    const [colour, prefix] = [
      getRunColour(configuration),
      configurations.length > 1 ? `${configuration.number} ` : "",
    ];
    return [
      { label: `${prefix}bias²`, colour, values: getTerms(configuration).biasSquared },
      {
        label: `${prefix}variance`,
        colour,
        values: getTerms(configuration).variance,
        dash: [2, 2],
      },
    ];
  });
  const noise = decompositions[0].variance.map(() => decompositions[0].noise);
  lines.push({ label: "noise", colour: theme.value.muted, values: noise });
  return (
    <>
      <h3>Bias, variance and noise</h3>
      <ComparisonTable configurations={configurations} rows={rows} />
      <CurvesCanvas
        chart={buildChart({ report, configurations }, lines, "error")}
        label="Squared bias, variance and noise over the rounds. The table above has the figures."
      />
      <p class="help">
        Bias is how far the mean fit lies from the true curve. Variance is how far the fits stray
        from their mean. No model can predict the noise.
      </p>
    </>
  );
}

function Correlation({ report, configurations }: RerunResults) {
  const getSummary = ({ number }: ComparedRun) => report.summaries[number - 1];
  if (!configurations.some(({ run }) => METHODS[run.settings.method].averagesTrees)) return null;
  const formatCorrelation = (value: number | null) => value?.toFixed(2).replace("-", "−") ?? "–";
  const rows: ComparisonRow[] = [
    {
      id: "errors",
      label: "Of their test errors",
      cell: (s) => formatCorrelation(getSummary(s).errorCorrelation),
    },
    {
      id: "rho",
      label: "Across samples, ρ",
      cell: (s) => formatCorrelation(getSummary(s).samplingCorrelation),
    },
  ];
  return (
    <>
      <h3>Correlation between two trees</h3>
      <ComparisonTable
        configurations={configurations}
        rows={report.isIndependent ? rows : rows.slice(0, 1)}
      />
      <p class="help">
        Averaging cancels only the errors that trees do not share.
        {report.isIndependent &&
          " Trees grown on one sample also move together when it changes: however many are averaged, a share ρ of one tree's variance remains."}
      </p>
    </>
  );
}
