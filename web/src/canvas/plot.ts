/** Chart primitives: a frame with axes and a legend, lines and dots. */

import { scaleLinear } from "d3-scale";
import {
  type AxisStyle,
  createFrame,
  drawAxes,
  type Frame,
  measureAxisMargin,
  type Surface,
} from "./axes";
import { type LegendEntry, layOutLegend } from "./legend";

export const [TOP_MARGIN, X_AXIS_HEIGHT] = [8, 36];
const RIGHT_MARGIN = 16;

/** Draws the axes and the legend, and gives the frame between them. */
export function drawPlotFrame(
  surface: Surface,
  x: AxisStyle,
  y: AxisStyle,
  entries: LegendEntry[] = [],
) {
  const left = measureAxisMargin(surface, y);
  const legend = layOutLegend(surface, entries, surface.width - left);
  const height = surface.height - TOP_MARGIN - X_AXIS_HEIGHT - legend.height;
  const box = { left, top: TOP_MARGIN, width: surface.width - left - RIGHT_MARGIN, height };
  const frame = createFrame(box, x, y, surface.ratio);
  drawAxes(surface, frame, x, { ...y, grid: true });
  legend.draw(left, TOP_MARGIN + height + X_AXIS_HEIGHT);
  return frame;
}

/** Extends [min, max] to round numbers. */
export function computeNiceRange(min: number, max: number, ticks?: number) {
  const [low, high] = scaleLinear([min, max], [0, 1]).nice(ticks).domain();
  return { low, high };
}

interface LineStyle {
  colour: string;
  width?: number;
  dash?: number[];
}

/** Draws a polyline through points in data coordinates. */
export function plotLine(
  { ctx }: Surface,
  frame: Frame,
  points: number[][],
  style: LineStyle,
): void {
  ctx.beginPath();
  for (const [x, y] of points) ctx.lineTo(frame.x(x), frame.y(y));
  ctx.strokeStyle = style.colour;
  ctx.lineWidth = style.width ?? 2;
  ctx.lineJoin = "round";
  ctx.setLineDash(style.dash ?? []);
  ctx.stroke();
  ctx.setLineDash([]);
}

export function plotVerticalLine(
  surface: Surface,
  frame: Frame,
  x: number,
  style: LineStyle,
): void {
  const ends = frame.y.domain().map((y) => [x, y]);
  plotLine(surface, frame, ends, style);
}

export function drawDot(
  { ctx }: Surface,
  x: number,
  y: number,
  radius: number,
  colour: string,
): void {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  ctx.fillStyle = colour;
  ctx.fill();
}

export const createBlockSwatch =
  ({ ctx }: Surface, colour: string) =>
  (x: number, y: number) => {
    ctx.fillStyle = colour;
    ctx.fillRect(x - 4, y - 5, 8, 10);
  };
