/** The reruns' map, bands and figures, as the Share dialog exports them. */

import type { CsvColumn, ExportContent } from "../../../components/common/export-source";
import {
  formatColumnName,
  getIndexName,
  getRunExport,
  listMetrics,
} from "../../../components/curves/run-export";
import {
  formatRound,
  formatScore,
  getDatasetName,
  getMetricName,
  resolveErrorMetric,
} from "../../../components/describe";
import type { RerunSummary } from "../../../generated/rpc";
import { type ComparedRun, describeConfiguration } from "../compared-runs";
import { buildBandChart, buildDisagreementMap, describeHalvedReruns, hasSpread } from "./charts";
import { drawDisagreement } from "./draw";
import { areResultsStale, reportRound, rerunResults, rerunStatus } from "./reruns";

export function getRerunExport(): ExportContent | undefined {
  if (rerunStatus.value.state === "running") return undefined;
  const runExport = getRunExport();
  // Without a report, the stage shows the run's own map.
  if (!rerunResults.value || !runExport) return runExport;
  if (areResultsStale.value) return undefined;
  const { report, configurations } = rerunResults.value;
  const { run } = configurations[0];
  const metric = resolveErrorMetric(run);
  const chart = buildBandChart(rerunResults.value, metric);
  const { configuration, title, stage, picture } = buildDisagreementMap(rerunResults.value);
  const meanScores = configurations.map((each) => {
    const { bands, maxRoundCount } = report.summaries[each.number - 1];
    const name = configurations.length > 1 ? describeConfiguration(each) : each.name;
    const text = formatScore(run, metric, bands[metric].test.mean[reportRound.value]);
    return `${name} at ${formatRound(each.run, Math.min(reportRound.value, maxRoundCount))}: mean test ${getMetricName(run, metric)} ${text}`;
  });
  const map: ExportContent["map"] = {
    title: `${title}, at ${stage}`,
    notes: [`${configuration.name} on ${getDatasetName(run)}`],
    isWide: run.header.kind === "curve",
    drawFunctions: [(surface) => drawDisagreement(surface, report.gridShape, picture)],
  };
  const columns = configurations.flatMap((each) =>
    listColumns(each, report.summaries[each.number - 1], hasSpread(report)).map(
      ({ name, values }) => ({
        name: configurations.length > 1 ? `setup${each.number}_${name}` : name,
        values,
      }),
    ),
  );
  return {
    fileStem: `${run.settings.data}-${configurations.map((each) => each.run.settings.method).join("-vs-")}-reruns`,
    map: hasSpread(report) ? map : runExport.map,
    curves: {
      title: `${configurations.map(({ name }) => name).join(" against ")} on ${getDatasetName(run)}`,
      notes: [
        hasSpread(report)
          ? `Means of ${report.completedCount} reruns; bands hold the middle 80%`
          : "1 rerun",
        ...meanScores,
        ...describeHalvedReruns(rerunResults.value),
      ],
      chart,
    },
    csv: {
      indexName: getIndexName(configurations.map((each) => each.run)),
      lastRound: chart.lastRound,
      columns,
    },
  };
}

function listColumns(
  { run }: ComparedRun,
  { bands, decomposition }: RerunSummary,
  withBands: boolean,
): CsvColumn[] {
  const columns = listMetrics(run).flatMap((metric) =>
    (["train", "test"] as const).flatMap((sample): CsvColumn[] => {
      const name = formatColumnName(run, sample, metric);
      const { mean, low, high } = bands[metric][sample];
      return [
        { name: `${name}_mean`, values: mean },
        { name: `${name}_p10`, values: withBands ? low : [] },
        { name: `${name}_p90`, values: withBands ? high : [] },
      ];
    }),
  );
  if (!decomposition) return columns;
  return [
    ...columns,
    { name: "bias_squared", values: decomposition.biasSquared },
    { name: "variance", values: decomposition.variance },
    { name: "noise", values: decomposition.variance.map(() => decomposition.noise) },
  ];
}
