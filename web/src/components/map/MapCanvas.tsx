/** A run drawn at a round, which the tools work on. */

import { useId, useMemo, useRef } from "preact/hooks";
import { drawClipped, type Frame, type Surface } from "../../canvas/axes";
import { drawMap } from "../../canvas/map";
import { drawMarker } from "../../canvas/markers";
import { getDefaultRadius, getMarkers } from "../../canvas/points";
import { createRasters, type Scene } from "../../canvas/scene";
import type { Run } from "../../rpc/run";
import { parseEdits } from "../../state/edits";
import { canvasScale } from "../../state/layout";
import { getPointPosition, selectedPoint } from "../../state/selection";
import { setting } from "../../state/settings";
import { Canvas } from "../common/Canvas";
import { drawRing, mapThreshold, overlays, strokeOnMap } from "./overlays";
import { activeTool, type CanvasPosition, ERASER_RADIUS } from "./strokes";
import { useMapInput } from "./useMapInput";
import { useMapLabel } from "./useMapLabel";

export function MapCanvas({
  run,
  round,
  isolatedRound,
  pairedRun,
}: Omit<Scene, "rasters" | "showTest">) {
  const rasters = useMemo(createRasters, []);
  const frame = useRef<Frame | undefined>(undefined);
  const hintId = useId();
  const label = useMapLabel(run, round, isolatedRound);
  const { handlers, getCursorPosition, hasCursor } = useMapInput(run.header, frame);
  const scene = {
    run,
    round,
    isolatedRound,
    pairedRun,
    rasters,
    showTest: setting.test.value,
    threshold: mapThreshold.value,
  };
  const [edits, activeOverlays] = [setting.edits.value, overlays.value];
  const selectedPosition = selectedPoint.value && getPointPosition(selectedPoint.value, run.header);

  function draw(surface: Surface) {
    const mapFrame = drawMap(surface, scene);
    frame.current = mapFrame;
    publishFrame(surface, mapFrame);
    drawClipped(surface, mapFrame, () => {
      for (const overlay of activeOverlays) overlay(surface, mapFrame);
      if (edits !== run.settings.edits) drawPendingEdits(surface, mapFrame, run, edits);
      if (selectedPosition)
        drawRing(surface.ctx, mapFrame.x(selectedPosition[0]), mapFrame.y(selectedPosition[1]), 10);
    });
    const cursor = getCursorPosition();
    if (cursor) drawCursor(surface, cursor);
  }

  return (
    <div class="map-box">
      <Canvas
        class={`map tool-${activeTool.value}`}
        label={label}
        draw={draw}
        tabIndex={0}
        role="application"
        aria-describedby={hintId}
        {...handlers}
      />
      {!run.header.trainRowCount && !hasCursor && activeTool.value !== "pick" && (
        <p class="map-hint">Tap or paint to add points.</p>
      )}
      <p id={hintId} class={hasCursor ? "map-hint" : "visually-hidden"}>
        Arrow keys move the cursor. Enter uses the tool, and Enter again releases it.
      </p>
    </div>
  );
}

/** Writes `frame` to `data-frame` in CSS pixels, for tests and host pages that locate a point. */
export function publishFrame({ ctx }: Surface, { left, top, width, height }: Frame): void {
  const scale = canvasScale.peek();
  ctx.canvas.dataset.frame = [left, top, width, height].map((length) => length * scale).join();
}

/** Points that the engine has not fitted yet appear at once, so that input has immediate feedback. */
function drawPendingEdits(surface: Surface, frame: Frame, run: Run, edits: string): void {
  if (setting.data.peek() !== run.settings.data) return;
  const fittedEdits = parseEdits(run.settings.edits);
  const markers = getMarkers(run.header, surface.theme);
  const radius = getDefaultRadius(run.header, frame);
  for (const [id, point] of parseEdits(edits)) {
    if (!point.length || String(fittedEdits.get(id)) === String(point)) continue;
    const [x, y, label = 0] = point;
    if (markers[label]) drawMarker(surface.ctx, markers[label], frame.x(x), frame.y(y), radius);
  }
}

function drawCursor({ ctx }: Surface, [x, y]: CanvasPosition): void {
  ctx.beginPath();
  for (const side of [-1, 1]) {
    ctx.moveTo(x + side * 5, y);
    ctx.lineTo(x + side * ERASER_RADIUS, y);
    ctx.moveTo(x, y + side * 5);
    ctx.lineTo(x, y + side * ERASER_RADIUS);
  }
  strokeOnMap(ctx);
}
