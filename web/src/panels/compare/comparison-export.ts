/** Both configurations' maps, curves and figures, as the Share dialog exports them. */

import { type Surface, setTextStyle, truncateText } from "../../canvas/axes";
import { drawMap } from "../../canvas/map";
import { createRasters } from "../../canvas/scene";
import type { ExportContent } from "../../components/common/export-source";
import { getIndexName, listCurveColumns, listScores } from "../../components/curves/run-export";
import { describeHalving, formatRound, getDatasetName } from "../../components/describe";
import { setting } from "../../state/settings";
import {
  buildComparisonChart,
  type ComparedRun,
  comparedRuns,
  describeConfiguration,
  getRunColour,
  metric,
} from "./compared-runs";

const HEADING_HEIGHT = 24;

export function getComparisonExport(): ExportContent | undefined {
  const pair = comparedRuns.value;
  if (
    pair.length < 2 ||
    !pair.every(({ subscription, run }) => subscription.isCurrent.value && run.result)
  )
    return;
  const runs = pair.map(({ run }) => run);
  const { header, settings } = runs[0];
  const title = `${pair[0].name} against ${pair[1].name} on ${getDatasetName(runs[0])}`;
  const notes = pair.flatMap((configuration) => {
    const scores = listScores(configuration.run, configuration.round, metric.value).join(", ");
    const halving = describeHalving(configuration.run);
    return [
      `${formatHeading(configuration)}: ${scores}`,
      halving && `Set-up ${configuration.number}: ${halving}`,
    ];
  });
  const columns = pair.flatMap(({ run, number }) =>
    listCurveColumns(run).map(({ name, values }) => ({ name: `setup${number}_${name}`, values })),
  );
  return {
    fileStem: `${settings.data}-${settings.method}-vs-${runs[1].settings.method}`,
    map: {
      title,
      notes: [
        header.averaging !== null && "Partial dependence: averaged over training rows",
        ...notes,
      ],
      isWide: header.kind === "curve",
      drawFunctions: pair.map(
        (configuration) => (surface) => drawConfigurationMap(surface, configuration, pair),
      ),
    },
    curves: { title, notes, chart: buildComparisonChart(pair, metric.value) },
    csv: {
      indexName: getIndexName(runs),
      lastRound: Math.max(...runs.map(({ lastReceivedRound }) => lastReceivedRound)),
      columns,
    },
  };
}

const formatHeading = (configuration: ComparedRun) =>
  `${describeConfiguration(configuration)} at ${formatRound(configuration.run, configuration.round)}`;

function drawConfigurationMap(
  surface: Surface,
  configuration: ComparedRun,
  pair: ComparedRun[],
): void {
  const { ctx, width, height } = surface;
  const { run, round, number } = configuration;
  const scene = {
    run,
    round,
    isolatedRound: 0,
    pairedRun: pair[2 - number].run,
    showTest: setting.test.peek(),
  };
  drawMap({ ...surface, height: height - HEADING_HEIGHT }, { ...scene, rasters: createRasters() });
  setTextStyle(surface, "center", getRunColour(configuration), 600);
  ctx.fillText(
    truncateText(ctx, formatHeading(configuration), width),
    width / 2,
    height - HEADING_HEIGHT / 3,
  );
}
