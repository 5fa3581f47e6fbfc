/** The two runs on screen, as the Share dialog exports them. */

import type { Surface } from "../../canvas/axes";
import type { ExportContent } from "../../components/common/export-source";
import { getRunExport } from "../../components/curves/run-export";
import { getDatasetName } from "../../components/describe";
import { drawModelMap } from "../../components/model-map/ModelMap";
import { theme } from "../../state/theme";
import { buildErrorChart } from "./chart";
import { reference, shownRound, studentRun } from "./state";

export function getExerciseExport(): ExportContent | undefined {
  if (!reference.value?.run) return getRunExport();
  const { base, exerciseId, roundName, description, run: referenceRun } = reference.value;
  const round = shownRound.value;
  const frames = [studentRun.value, referenceRun].flatMap(
    (run) => run?.rounds[round - 1]?.frame ?? [],
  );
  const subject = frames.length > 1 ? "Your code (left) and the reference" : "The reference";
  const chart = buildErrorChart(reference.value, studentRun.value, round, theme.value);
  const dataName = getDatasetName(base);
  return {
    fileStem: `${base.settings.data}-${exerciseId}`,
    map: {
      title: `${subject} on ${dataName}, ${roundName.toLowerCase()} ${round}`,
      notes: [description],
      isWide: base.header.kind === "curve",
      drawFunctions: frames.map(
        (frame) => (surface: Surface) => drawModelMap(surface, base, frame),
      ),
    },
    curves: { title: `Exercise “${exerciseId}” on ${dataName}`, notes: [description], chart },
    csv: {
      indexName: roundName === "Depth" ? "depth" : "round",
      lastRound: chart.lastRound,
      columns: chart.lines.map(({ label, values }) => ({
        name: `${label} ${chart.y.label}`.toLowerCase().replaceAll(" ", "_"),
        values,
      })),
    },
  };
}
