/** The frame of a chart: scales, ticks and titles. */

import { type ScaleLinear, scaleLinear } from "d3-scale";
import { computeDateTicks } from "./date-ticks";
import type { Theme } from "./palette";

/** Where to draw. Sizes are in CSS pixels; the context is already scaled by `ratio`. */
export interface Surface {
  ctx: CanvasRenderingContext2D;
  width: number;
  height: number;
  ratio: number;
  theme: Theme;
  /** The smallest font size for text that is normally below the standard size. */
  minFontSize?: number;
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface AxisStyle {
  label: string;
  low: number;
  high: number;
  /** Labels for the integer positions on the axis. */
  categories?: string[] | null;
  /** Values are fractional years, and ticks are dates. */
  isDate?: boolean;
  isInteger?: boolean;
  format?: (value: number) => string;
  grid?: boolean;
}

export interface Frame extends Box {
  x: ScaleLinear<number, number>;
  y: ScaleLinear<number, number>;
}

export const FONT_SIZE = 12;

/** Scales over a box, whose edges are moved onto whole device pixels to keep them sharp. */
export function createFrame(box: Box, x: AxisStyle, y: AxisStyle, ratio: number): Frame {
  const snap = (value: number) => Math.round(value * ratio) / ratio;
  const [left, top] = [snap(box.left), snap(box.top)];
  const [width, height] = [snap(Math.max(box.width, 1)), snap(Math.max(box.height, 1))];
  return {
    left,
    top,
    width,
    height,
    x: scaleLinear([x.low, x.high], [left, left + width]),
    y: scaleLinear([y.low, y.high], [top + height, top]),
  };
}

export function setTextStyle(
  { ctx, theme }: Surface,
  align: CanvasTextAlign,
  colour = theme.muted,
  weight = 400,
): void {
  ctx.font = `${weight} ${FONT_SIZE}px ${theme.font}`;
  ctx.textAlign = align;
  ctx.textBaseline = "middle";
  ctx.fillStyle = colour;
}

export function computeTicks(axis: AxisStyle, maxCount: number): [number, string][] {
  if (axis.categories) {
    const stride = Math.ceil(axis.categories.length / Math.max(maxCount, 1));
    const ticks = axis.categories.map((name, i): [number, string] => [i, name]);
    return ticks.filter(([i]) => i % stride === 0);
  }
  // A date's label is wider than a number's.
  if (axis.isDate) return computeDateTicks(axis.low, axis.high, Math.max(2, 0.85 * maxCount));
  const scale = scaleLinear([axis.low, axis.high], [0, 1]);
  const isLarge = Math.max(-axis.low, axis.high) >= 1e5;
  const isYearRange = axis.low > 1500 && axis.high < 2200;
  const format =
    axis.format ?? scale.tickFormat(maxCount, isLarge ? "~s" : isYearRange ? "~f" : ",~f");
  const ticks = scale.ticks(maxCount).filter((value) => !axis.isInteger || Number.isInteger(value));
  return ticks.map((value) => [value, value || axis.format ? format(value) : "0"]);
}

/** At least three where they fit: fewer can leave only the tick at 0, which shows no scale. */
const getYTickCount = (height: number) =>
  Math.min(6, Math.max(height / 36, Math.min(3, height / 20)));

/** The margin that a y axis needs for its tick labels and title. */
export function measureAxisMargin(surface: Surface, axis: AxisStyle): number {
  setTextStyle(surface, "right");
  const widths = computeTicks(axis, axis.categories ? 50 : 6).map(
    ([, text]) => surface.ctx.measureText(text).width,
  );
  return Math.min(Math.max(12, ...widths), 84) + 26;
}

export function drawAxes(surface: Surface, frame: Frame, x: AxisStyle | null, y: AxisStyle): void {
  const { ctx, theme } = surface;
  const { left, top, width, height } = frame;
  const bottom = top + height;
  const margin = Math.min(measureAxisMargin(surface, y), left);

  for (const [value, text] of computeTicks(y, y.categories ? height / 16 : getYTickCount(height))) {
    ctx.fillStyle = theme.line;
    ctx.fillRect(left - 3, Math.round(frame.y(value)) - 0.5, y.grid ? width + 3 : 3, 1);
    ctx.fillStyle = theme.muted;
    ctx.fillText(truncateText(ctx, text, margin - 25), left - 6, frame.y(value));
  }
  setTextStyle(surface, "center");
  const xTicks = x
    ? computeTicks(x, Math.max(x.categories ? 2 : 3, width / (x.categories ? 48 : 70)))
    : [];
  for (const [value, text] of xTicks) {
    ctx.fillRect(Math.round(frame.x(value)) - 0.5, bottom, 1, 3);
    ctx.fillText(truncateText(ctx, text, width / xTicks.length - 4), frame.x(value), bottom + 12);
  }
  ctx.fillRect(left, bottom, width, 1 / surface.ratio);

  setTextStyle(surface, "center", theme.ink, 500);
  if (x) ctx.fillText(truncateText(ctx, x.label, width), left + width / 2, bottom + 28);
  // A title that is longer than a low plot continues down, beside the x axis's labels.
  const title = truncateText(ctx, y.label, height + (x ? 34 : 0));
  const titleLength = Math.max(height, ctx.measureText(title).width);
  drawVerticalText(surface, title, left - margin + 8, top + titleLength / 2);
}

/** Draws text rotated by 90°, centred on (x, y), in the current style. */
export function drawVerticalText({ ctx }: Surface, text: string, x: number, y: number): void {
  ctx.save();
  ctx.translate(x, y);
  ctx.rotate(-Math.PI / 2);
  ctx.fillText(text, 0, 0);
  ctx.restore();
}

export function truncateText(
  ctx: CanvasRenderingContext2D,
  text: string,
  maxWidth: number,
): string {
  const width = ctx.measureText(text).width;
  if (width <= maxWidth) return text;
  return `${text.slice(0, Math.max(1, Math.floor((text.length * maxWidth) / width) - 1))}…`;
}

export function drawClipped({ ctx }: Surface, box: Box, draw: () => void): void {
  ctx.save();
  ctx.beginPath();
  ctx.rect(box.left, box.top, box.width, box.height);
  ctx.clip();
  draw();
  ctx.restore();
}
