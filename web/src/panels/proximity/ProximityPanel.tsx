/** The rows that a forest treats most like the picked one. */

import "./proximity.css";
import { DotChart } from "../../components/inspection/DotChart";
import { EmptyState, InspectionBody } from "../../components/inspection/InspectionBody";
import { RowPicker } from "../../components/inspection/RowPicker";
import {
  InspectionStatus,
  useStoppableInspection,
} from "../../components/inspection/StoppableInspection";
import { useOverlay } from "../../components/map/overlays";
import type { ProximityReport } from "../../generated/rpc";
import { METHODS } from "../../generated/schema";
import { round, run } from "../../state/lab";
import { setting, updateSettings } from "../../state/settings";
import { formatCount, formatPlural } from "../../utils/format";
import { drawEmbedding, drawNeighbourRings } from "./draw";
import { NeighbourTable } from "./NeighbourTable";

export function ProximityPanel() {
  const isForest = METHODS[setting.method.value].averagesTrees;
  const args = { round: round.value, point: setting.point.value };
  const state = useStoppableInspection("proximity.find_similar_rows", isForest ? args : undefined);
  if (!isForest) {
    return (
      <EmptyState message="Two rows are similar if many of a forest's trees put them in the same leaf.">
        <button type="button" class="primary" onClick={() => updateSettings({ method: "forest" })}>
          Switch to a random forest
        </button>
      </EmptyState>
    );
  }
  const rowCount = run.value?.header.trainRowCount;
  return (
    <>
      <InspectionStatus state={state}>
        <p class="muted" data-figure="proximity-rows">
          {state.isStopped
            ? "Stopped"
            : rowCount
              ? `The closest of ${formatPlural(rowCount, "training row")}`
              : ""}
        </p>
      </InspectionStatus>
      <InspectionBody state={state}>{(report) => <SimilarRows report={report} />}</InspectionBody>
    </>
  );
}

function SimilarRows({ report }: { report: ProximityReport }) {
  useOverlay(
    ({ ctx }, frame) =>
      drawNeighbourRings(
        ctx,
        report.neighbours.map(({ row }) => [frame.x(row.position[0]), frame.y(row.position[1])]),
      ),
    [report],
  );
  const header = run.value?.header;
  if (!header) return null;
  const isSample = report.ids.length < header.trainRowCount;
  return (
    <>
      <RowPicker row={report.picked.row} round={report.round} />
      <NeighbourTable report={report} />
      <DotChart
        class="proximity-chart"
        label="The training rows, positioned so that rows which often share a leaf are close."
        draw={(surface) => drawEmbedding(surface, report, header)}
      />
      <p class="help">
        Proximity is the share of trees that put two rows in the same leaf. The chart puts{" "}
        {isSample ? `a sample of ${formatCount(report.ids.length)} rows` : "rows"} close together
        when it is high. Small rings mark the listed rows.
      </p>
    </>
  );
}
