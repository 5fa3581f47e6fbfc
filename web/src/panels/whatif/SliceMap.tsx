/** The map as a slice through the edited row, with a marker where the edits move that row. */

import { useMemo } from "preact/hooks";
import { drawClipped, type Frame, type Surface } from "../../canvas/axes";
import { drawMap } from "../../canvas/map";
import { MAP_PAPER } from "../../canvas/palette";
import { createRasters } from "../../canvas/scene";
import { useExportSource } from "../../components/common/export-source";
import { getRunExport } from "../../components/curves/run-export";
import { useInspection } from "../../components/inspection/useInspection";
import { MapStage } from "../../components/map/MapStage";
import { overlays, strokeOnMap, useOverlay } from "../../components/map/overlays";
import type { RowSlice } from "../../generated/rpc";
import type { Round, Run } from "../../rpc/run";
import { isolatedRound, run } from "../../state/lab";
import { setting } from "../../state/settings";
import { getEditedRowArgs } from "./request";

const SLICE_NOTE = "A slice: the other features are held at this row's values";
const MARKER_RADIUS = 8;

export function SliceMap() {
  const { value: slice, isPending } = useInspection("whatif.slice_map", getEditedRowArgs());
  // A slice is drawn on the axes of the run that it was computed for, until the next arrives.
  const slicePreview = useMemo(() => slice && run.value && buildPreview(run.value, slice), [slice]);
  const preview = isolatedRound.value ? undefined : slicePreview;
  useOverlay((surface, frame) => slice && drawEditedRow(surface, frame, slice), [slice]);

  useExportSource(() => {
    const content = isPending ? undefined : getRunExport();
    if (!content || !preview) return content;
    const drawScene = (surface: Surface) => {
      const scene = { ...preview, isolatedRound: 0, showTest: setting.test.peek() };
      const frame = drawMap(surface, { ...scene, rasters: createRasters() });
      drawClipped(surface, frame, () => {
        for (const overlay of overlays.peek()) overlay(surface, frame);
      });
    };
    return { ...content, map: { ...content.map, notes: [SLICE_NOTE], drawFunctions: [drawScene] } };
  });

  return (
    <>
      <MapStage
        preview={preview}
        note={preview && `${SLICE_NOTE}, so other points may not match the colour under them.`}
      />
      <span hidden aria-busy={isPending} />
    </>
  );
}

/** A copy of `base` in which the slice's round holds the drawing of all trees. */
function buildPreview(base: Run, { round, boxes, boxValues, ensembleGrid }: RowSlice) {
  if (!base.rounds[round] || !(boxes ?? ensembleGrid)) return undefined;
  const rounds = base.rounds.map((data, i): Round => (i ? { ...data, boxes: undefined } : data));
  rounds[round] = {
    ...base.rounds[round],
    boxes: boxes ?? undefined,
    boxValues: boxValues ?? undefined,
    ensembleGrid: ensembleGrid ?? undefined,
  };
  // The map's raster is cached by the header's identity.
  return { run: { ...base, header: { ...base.header }, rounds }, round };
}

function drawEditedRow({ ctx }: Surface, frame: Frame, slice: RowSlice): void {
  const { position, originalPosition } = slice;
  if (position.some(Number.isNaN) || String(position) === String(originalPosition)) return;
  // A value beyond an axis is marked at its end.
  const [x, y] = [frame.x, frame.y].map((scale, axis) => scale.copy().clamp(true)(position[axis]));
  ctx.beginPath();
  ctx.moveTo(frame.x(originalPosition[0]), frame.y(originalPosition[1]));
  ctx.lineTo(x, y);
  strokeOnMap(ctx, 1.25);
  ctx.beginPath();
  ctx.moveTo(x - MARKER_RADIUS, y);
  ctx.lineTo(x, y - MARKER_RADIUS);
  ctx.lineTo(x + MARKER_RADIUS, y);
  ctx.lineTo(x, y + MARKER_RADIUS);
  ctx.closePath();
  strokeOnMap(ctx, 3);
  ctx.fillStyle = MAP_PAPER;
  ctx.fill();
}
