/** Learning curves. Rounds after the current one are translucent. */

import { type AxisStyle, drawClipped, type Frame, type Surface } from "./axes";
import { createLineSwatch, type LegendEntry } from "./legend";
import { computeNiceRange, drawDot, drawPlotFrame } from "./plot";

export interface Line {
  label: string;
  colour: string;
  dash?: number[];
  /** Indexed by round. NaN where there is no value. */
  values: ArrayLike<number>;
  /** A band around the line, indexed the same way. */
  band?: { low: ArrayLike<number>; high: ArrayLike<number> };
  /** A round to mark on this line. */
  mark?: { round: number; label: string };
}

export interface CurveChart {
  lines: Line[];
  round: number;
  lastRound: number;
  xLabel: string;
  y: Pick<AxisStyle, "label" | "format">;
  greaterIsBetter?: boolean;
}

const FUTURE_OPACITY = 0.25;
const MIN_VISIBLE_PIXELS = 0.25;

export function drawCurves(surface: Surface, chart: CurveChart): Frame {
  const { ctx, theme } = surface;
  const { lines, round, lastRound: last } = chart;
  const x = { label: chart.xLabel, low: 0, high: Math.max(last, 1), isInteger: true };
  const y = { ...chart.y, ...computeYRange(chart) };
  const frame = drawPlotFrame(surface, x, y, buildLegend(surface, lines));
  const overhang = chart.greaterIsBetter ? 6 : 0; // for markers at a perfect score
  const clip = { ...frame, top: frame.top - overhang, width: frame.width + 8 };
  drawClipped(surface, { ...clip, height: frame.height + 6 + overhang }, () => {
    ctx.fillStyle = theme.muted;
    ctx.fillRect(Math.round(frame.x(round)) - 0.5, frame.top, 1, frame.height);
    for (const line of lines) drawBand(surface, frame, line, last);
    for (const line of lines) {
      drawLine(surface, frame, line, Math.max(round, 1), last, FUTURE_OPACITY);
      drawLine(surface, frame, line, 1, round, 1);
      drawDot(surface, frame.x(round), frame.y(line.values[round]), 3.5, line.colour);
      if (line.mark) {
        const markedRound = line.mark.round;
        drawRing(surface, frame.x(markedRound), frame.y(line.values[markedRound]), line.colour);
      }
    }
  });
  return frame;
}

/** Excludes round 0, whose much worse score would compress the rest of the curve. */
function computeYRange({ lines, lastRound, greaterIsBetter }: CurveChart) {
  let [min, max] = [1, 0];
  for (const { values, band } of lines) {
    for (let i = 1; i <= lastRound; i++) {
      max = Math.max(max, values[i] || 0, band?.high[i] || 0);
      if (values[i] < min) min = values[i];
    }
  }
  // The axis reaches the perfect score: 0 for an error, and 1 otherwise.
  if (!greaterIsBetter) return computeNiceRange(0, 1.03 * max || 1);
  return computeNiceRange(Math.min(min, 0.99), 1);
}

function buildLegend(surface: Surface, lines: Line[]): LegendEntry[] {
  return [
    ...lines.map(({ label, colour, dash }) => ({
      text: label,
      swatch: createLineSwatch(surface, colour, dash),
    })),
    ...lines.flatMap(({ mark, colour }) =>
      mark
        ? { text: mark.label, swatch: (x: number, y: number) => drawRing(surface, x, y, colour) }
        : [],
    ),
  ];
}

function drawLine(
  { ctx }: Surface,
  frame: Frame,
  line: Line,
  from: number,
  to: number,
  alpha: number,
) {
  ctx.save();
  ctx.beginPath();
  const getY = (round: number) => frame.y(line.values[round]);
  let previousY = Number.NaN;
  for (let i = from; i <= to; i++) {
    const y = getY(i);
    // Skip vertices on flat segments: they dominate long runs, and are slow to stroke.
    const isRedundant =
      Math.max(Math.abs(y - previousY), Math.abs(getY(i + 1) - previousY)) < MIN_VISIBLE_PIXELS;
    if (!Number.isFinite(y) || (isRedundant && i < to)) continue;
    ctx.lineTo(frame.x(i), y);
    previousY = y;
  }
  ctx.globalAlpha = alpha;
  ctx.strokeStyle = line.colour;
  ctx.lineWidth = 2;
  ctx.lineJoin = "bevel";
  ctx.setLineDash(line.dash ?? []);
  ctx.stroke();
  ctx.restore();
}

function drawBand({ ctx }: Surface, frame: Frame, { band, colour }: Line, last: number): void {
  if (!band) return;
  const end = Math.min(last, band.low.length - 1);
  ctx.beginPath();
  for (let i = 1; i <= end; i++) ctx.lineTo(frame.x(i), frame.y(band.high[i]));
  for (let i = end; i >= 1; i--) ctx.lineTo(frame.x(i), frame.y(band.low[i]));
  ctx.globalAlpha = 0.16;
  ctx.fillStyle = colour;
  ctx.fill();
  ctx.globalAlpha = 1;
}

function drawRing({ ctx }: Surface, x: number, y: number, colour: string): void {
  ctx.beginPath();
  ctx.arc(x, y, 5.5, 0, 2 * Math.PI);
  ctx.strokeStyle = colour;
  ctx.lineWidth = 1.75;
  ctx.stroke();
}
