/** The model without points or axes, for the map and the strip's thumbnails. */

import { fitsResiduals, getScoreName, type Run } from "../rpc/run";
import { type AxisStyle, type Box, createFrame, type Frame, type Surface } from "./axes";
import { DIVERGING, getRampColour, type Ramp, VIRIDIS } from "./palette";
import type { ScoreRaster } from "./score-raster";
import { getEnsembleShading, getMemberShading, getStepLimit, type Threshold } from "./shading";

/** Draws a step function, given its values in equal-width cells across the frame. */
export function drawStepFunction(
  { ctx }: Surface,
  frame: Frame,
  values: Float32Array,
  colour: string,
  lineWidth: number,
): void {
  const cellWidth = frame.width / values.length;
  ctx.beginPath();
  ctx.moveTo(frame.left, frame.y(values[0]));
  for (let i = 1; i < values.length; i++) {
    if (values[i] === values[i - 1]) continue;
    ctx.lineTo(frame.left + i * cellWidth, frame.y(values[i - 1]));
    ctx.lineTo(frame.left + i * cellWidth, frame.y(values[i]));
  }
  ctx.lineTo(frame.left + frame.width, frame.y(values[values.length - 1]));
  ctx.strokeStyle = colour;
  ctx.lineWidth = lineWidth;
  ctx.lineJoin = "round";
  ctx.stroke();
}

/** The scale of one regression tree's output: a gradient tree gives steps, the others give values. */
function getMemberScale(run: Run, round: number): { ramp: Ramp; axis: AxisStyle } {
  if (!fitsResiduals(run)) return { ramp: VIRIDIS, axis: run.header.target };
  const limit = 1.1 * getStepLimit(run, round);
  const label = `Step in ${getScoreName(run)}`;
  return { ramp: DIVERGING, axis: { label, low: -limit, high: limit } };
}

/** A function of two features given on a grid, row by row from the bottom. */
export function drawGrid(
  { ctx, ratio }: Surface,
  box: Box,
  [columnCount, rowCount]: [number, number],
  values: ArrayLike<number>,
  { ramp, axis }: { ramp: Ramp; axis: AxisStyle },
): void {
  const snap = (value: number) => Math.round(value * ratio) / ratio;
  const getX = (i: number) => snap(box.left + (box.width * i) / columnCount);
  const getY = (j: number) => snap(box.top + box.height * (1 - j / rowCount));
  for (let j = 0; j < rowCount; j++) {
    for (let start = 0, i = 1; i <= columnCount; i++) {
      const value = values[j * columnCount + start];
      if (i < columnCount && values[j * columnCount + i] === value) continue;
      ctx.fillStyle = getRampColour(ramp, (value - axis.low) / (axis.high - axis.low));
      ctx.fillRect(getX(start), getY(j + 1), getX(i) - getX(start), getY(j) - getY(j + 1));
      start = i;
    }
  }
}

/** The ensemble at a round, or one round's tree `alone`: its scale, and how to draw it in a box. */
export function createModelLayer(
  run: Run,
  round: number,
  alone: number,
  raster: ScoreRaster,
  threshold?: Threshold,
) {
  const { header } = run;
  const values = alone ? run.rounds[alone].memberGrid : run.rounds[round].ensembleGrid;
  if (!values) {
    const shading = alone
      ? getMemberShading(run, alone)
      : getEnsembleShading(run, round, threshold);
    const draw = (surface: Surface, box: Box, lineWidth: number) =>
      raster.draw(surface, box, run, shading, lineWidth);
    return { ramps: shading.ramps, bar: shading.bar, draw };
  }
  const scale = alone ? getMemberScale(run, alone) : { ramp: VIRIDIS, axis: header.target };
  const draw = (surface: Surface, box: Box) => {
    if (header.kind === "surface") return drawGrid(surface, box, header.gridShape, values, scale);
    const frame = createFrame(box, header.x, scale.axis, surface.ratio);
    surface.ctx.fillStyle = surface.theme.line;
    surface.ctx.fillRect(box.left, frame.y(0), box.width, 1);
    drawStepFunction(surface, frame, values, surface.theme.accent, 1.5);
  };
  return { ramps: [scale.ramp], bar: scale.axis, draw };
}

/** Draws the model layer over the whole canvas, with no boundary line. */
export function drawThumbnail(
  surface: Surface,
  ...args: Parameters<typeof createModelLayer>
): void {
  createModelLayer(...args).draw(
    surface,
    { left: 0, top: 0, width: surface.width, height: surface.height },
    0,
  );
}
