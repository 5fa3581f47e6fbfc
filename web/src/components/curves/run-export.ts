/** One run's map, curves and figures, as the Share dialog exports them. */

import { drawClipped, type Surface } from "../../canvas/axes";
import { drawMap } from "../../canvas/map";
import { createRasters } from "../../canvas/scene";
import { METHODS } from "../../generated/schema";
import type { Run } from "../../rpc/run";
import type { Metric } from "../../rpc/snapshots";
import { isolatedRound, round, runSubscription } from "../../state/lab";
import { setting } from "../../state/settings";
import { theme } from "../../state/theme";
import type { CsvColumn, ExportContent } from "../common/export-source";
import {
  describeHalving,
  formatRound,
  formatScore,
  getDatasetName,
  getMethodName,
  getMetricName,
  resolveMetric,
} from "../describe";
import { describeAveraging } from "../map/averaging";
import { mapThreshold, overlays } from "../map/overlays";
import { buildCurveChart, listSamples, listScoredSamples, SAMPLE_NAMES } from "./chart";

export function getRunExport(): ExportContent | undefined {
  const run = runSubscription.run.value;
  if (!run?.result || !runSubscription.isCurrent.value) return undefined;
  const metric = resolveMetric(run);
  const scene = {
    run,
    round: round.value,
    isolatedRound: isolatedRound.value,
    showTest: setting.test.value,
    threshold: mapThreshold.peek(),
  };
  const formatTitle = (aloneRound: number) =>
    `${getMethodName(run)} on ${getDatasetName(run)}, ${formatRound(run, scene.round, aloneRound)}`;
  const listNotes = (shown: Metric) => [
    ...listScores(run, scene.round, shown),
    describeHalving(run),
  ];
  const drawScene = (surface: Surface) => {
    const frame = drawMap(surface, { ...scene, rasters: createRasters() });
    drawClipped(surface, frame, () => {
      for (const overlay of overlays.peek()) overlay(surface, frame);
    });
  };
  return {
    fileStem: `${run.settings.data}-${run.settings.method}`,
    map: {
      title: formatTitle(scene.isolatedRound),
      // The figures are the ensemble's, so they would mislead over one tree alone.
      notes: [describeAveraging(run.header), ...(scene.isolatedRound ? [] : listNotes("error"))],
      isWide: run.header.kind === "curve",
      drawFunctions: [drawScene],
    },
    curves: {
      title: formatTitle(0),
      notes: listNotes(metric),
      chart: buildCurveChart(run, scene.round, metric, theme.value),
    },
    csv: {
      indexName: getIndexName([run]),
      lastRound: run.lastReceivedRound,
      columns: listCurveColumns(run),
    },
  };
}

/** Each sample's score at a round, as "Test error 4.2%". */
export function listScores(run: Run, round: number, metric: Metric): string[] {
  return listScoredSamples(run).map((sample) => {
    const text = formatScore(run, metric, run.curves[metric]?.[sample]?.[round]);
    return `${SAMPLE_NAMES[sample]} ${getMetricName(run, metric)} ${text}`;
  });
}

export const getIndexName = (runs: Run[]) =>
  runs.every(({ settings }) => !METHODS[settings.method].isEnsemble) ? "depth" : "round";

export const listMetrics = (run: Run): Metric[] =>
  run.header.classes.length ? ["error", "loss"] : ["error"];

export const formatColumnName = (run: Run, sample: string, metric: Metric): string =>
  `${sample} ${getMetricName(run, metric)}`.toLowerCase().replaceAll(" ", "_").replace("²", "2");

/** The columns of the error and the loss, then those of the selected metric. */
export function listCurveColumns(run: Run): CsvColumn[] {
  return [...new Set([...listMetrics(run), resolveMetric(run)])].flatMap((metric) =>
    listSamples(run).map((sample) => ({
      name: formatColumnName(run, sample, metric),
      values: run.curves[metric]?.[sample] ?? [],
    })),
  );
}
