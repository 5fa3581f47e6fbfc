/** Set-up 1's map beside the linear model's. */

import { useLayoutEffect, useMemo } from "preact/hooks";
import { drawClipped, type Frame, type Surface } from "../../../canvas/axes";
import { drawMap } from "../../../canvas/map";
import { createRasters } from "../../../canvas/scene";
import { Canvas } from "../../../components/common/Canvas";
import { type ExportContent, useExportSource } from "../../../components/common/export-source";
import { getRunExport } from "../../../components/curves/run-export";
import { formatRound, getDatasetName, getMethodName } from "../../../components/describe";
import { MapCanvas } from "../../../components/map/MapCanvas";
import { TestPointsChoice } from "../../../components/map/MapStage";
import { strokeOnMap, useOverlay } from "../../../components/map/overlays";
import { Tools } from "../../../components/map/Tools";
import { type Run, resolveRound } from "../../../rpc/run";
import { run } from "../../../state/lab";
import { isPartVisible, setting } from "../../../state/settings";
import {
  isLinearPending,
  type LinearComparison,
  linearComparison,
  subscribeToLinearFit,
} from "./state";

const RANGE_DASH = [5, 4];

export function LinearStage({ run }: { run: Run }) {
  useLayoutEffect(subscribeToLinearFit, []);
  useExportSource(getLinearExport);
  const comparison = linearComparison.value;
  useOverlay((surface, frame) => drawTrainingRange(surface, frame, comparison), [comparison]);
  const firstRun = comparison?.extendedRun ?? run;
  const round = resolveRound(firstRun, setting.round.value);
  return (
    <div class="compare-stage" aria-busy={isLinearPending.value}>
      <div class={run.header.kind === "curve" ? "compare-maps linear-curves" : "compare-maps"}>
        <div class="compare-map">
          <div class="stage-header">
            <h2>
              {getMethodName(firstRun)} <span class="muted">{formatRound(firstRun, round)}</span>
            </h2>
          </div>
          <MapCanvas
            run={firstRun}
            round={round}
            isolatedRound={0}
            pairedRun={comparison?.linearRun}
          />
        </div>
        {comparison && <LinearMap comparison={comparison} pairedRun={firstRun} />}
      </div>
      {run.header.averaging && (
        <p class="help">Both maps are partial dependence: averages over training rows.</p>
      )}
      <div class="row space-between">
        {isPartVisible("tools") && <Tools classCount={run.header.classes.length} />}
        <TestPointsChoice />
      </div>
    </div>
  );
}

function LinearMap({ comparison, pairedRun }: { comparison: LinearComparison; pairedRun: Run }) {
  const rasters = useMemo(createRasters, []);
  const { fit, linearRun } = comparison;
  const showTest = setting.test.value;
  const scene = { run: linearRun, round: 0, isolatedRound: 0, pairedRun, rasters, showTest };
  return (
    <div class="compare-map">
      <div class="stage-header">
        <h2>
          {fit.title} <span class="muted">baseline</span>
        </h2>
      </div>
      <div class="map-box">
        <Canvas
          class="map"
          label={`${fit.title}, over ${linearRun.header.x.label} and ${linearRun.header.y.label}`}
          draw={(surface) => drawTrainingRange(surface, drawMap(surface, scene), comparison)}
        />
      </div>
    </div>
  );
}

function drawTrainingRange(surface: Surface, frame: Frame, comparison?: LinearComparison): void {
  if (!comparison?.extendedRun) return;
  const { ctx } = surface;
  // An axis without a range gets edges outside the frame, which are clipped.
  const [xRange, yRange] = comparison.fit.trainingRanges;
  const [left, right] = xRange?.map(frame.x) ?? [-10, surface.width + 10];
  const [bottom, top] = yRange?.map(frame.y) ?? [surface.height + 10, -10];
  drawClipped(surface, frame, () => {
    ctx.beginPath();
    ctx.rect(left, top, right - left, bottom - top);
    ctx.setLineDash(RANGE_DASH);
    strokeOnMap(ctx, 1);
  });
}

/** Both maps. The curves and their table are set-up 1's, as the linear model has no rounds. */
function getLinearExport(): ExportContent | undefined {
  const [content, comparison] = [getRunExport(), linearComparison.value];
  if (!content || !comparison || !run.value || isLinearPending.value) return;
  const firstRun = comparison.extendedRun ?? run.value;
  const runs = [firstRun, comparison.linearRun];
  const drawFunctions = runs.map((run, i) => (surface: Surface) => {
    const round = i ? 0 : resolveRound(run, setting.round.peek());
    const scene = {
      run,
      round,
      isolatedRound: 0,
      pairedRun: runs[1 - i],
      showTest: setting.test.peek(),
    };
    drawTrainingRange(
      surface,
      drawMap(surface, { ...scene, rasters: createRasters() }),
      comparison,
    );
  });
  const title = `${getMethodName(firstRun)} (left) and ${comparison.fit.title.toLowerCase()} on ${getDatasetName(firstRun)}`;
  return { ...content, map: { ...content.map, title, notes: [], drawFunctions } };
}
