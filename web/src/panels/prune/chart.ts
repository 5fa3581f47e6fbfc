/** Error against leaf count. The x axis is logarithmic and descends, as the slider does. */

import { drawClipped, type Frame, type Surface } from "../../canvas/axes";
import { createLineSwatch, type LegendEntry } from "../../canvas/legend";
import {
  computeNiceRange,
  drawDot,
  drawPlotFrame,
  plotLine,
  plotVerticalLine,
} from "../../canvas/plot";
import type { CrossValidation, FoldProgress, PruningCurve } from "../../generated/rpc";
import { formatCount, formatPercent } from "../../utils/format";
import type { Selection } from "./state";

const VALIDATION_DASH = [6, 3];
const [BAND_OPACITY, FOLD_OPACITY] = [0.2, 0.3];

export const getPosition = (leafCount: number): number => -Math.log2(leafCount);

/** The subtree whose leaf count is nearest to an x position. */
export function findNearestIndex(leafCounts: Int32Array, position: number): number {
  const getDistance = (index: number) => Math.abs(getPosition(leafCounts[index]) - position);
  let index = 0;
  while (index + 1 < leafCounts.length && getDistance(index + 1) < getDistance(index)) index++;
  return index;
}

export interface PruningChart {
  curve: PruningCurve;
  folds: FoldProgress;
  selection: Selection;
  isClassification: boolean;
}

export function drawPruningChart(surface: Surface, chart: PruningChart): Frame {
  const { ctx, theme } = surface;
  const { curve, selection } = chart;
  const { foldErrors, validation } = chart.folds;
  const frame = drawChartFrame(surface, chart);
  const positions = Array.from(curve.leafCounts, getPosition);
  const plotErrors = (errors: Float64Array, colour: string, width = 2, dash?: number[]) => {
    const points = positions.map((position, i) => [position, errors[i]]);
    plotLine(surface, frame, points, { colour, width, dash });
  };
  const { left, top, width, height } = frame;
  drawClipped(surface, { left: left - 8, top, width: width + 16, height: height + 8 }, () => {
    ctx.globalAlpha = FOLD_OPACITY;
    for (const errors of foldErrors) plotErrors(errors, theme.validation, 1);
    ctx.globalAlpha = 1;
    if (validation) drawBand(surface, frame, positions, validation);
    plotErrors(curve.trainErrors, theme.train);
    plotErrors(curve.testErrors, theme.test);
    if (validation) {
      const { errors, oneSeIndex } = validation;
      plotErrors(errors, theme.validation, 2, VALIDATION_DASH);
      drawRing(surface, frame.x(positions[oneSeIndex]), frame.y(errors[oneSeIndex]));
    }
    const position = getPosition(selection.leaves.length);
    plotVerticalLine(surface, frame, position, { colour: theme.muted, width: 1 });
    const drawError = (error: number, colour: string) =>
      selection.isPrunedByHand
        ? drawDiamond(surface, frame.x(position), frame.y(error), colour)
        : drawDot(surface, frame.x(position), frame.y(error), 3.5, colour);
    drawError(selection.trainError, theme.train);
    drawError(selection.testError, theme.test);
    if (validation && !selection.isPrunedByHand)
      drawError(validation.errors[selection.index], theme.validation);
  });
  return frame;
}

function drawChartFrame(surface: Surface, chart: PruningChart): Frame {
  const { curve, folds, selection, isClassification } = chart;
  let maxError = Math.max(selection.trainError, selection.testError || 0);
  for (const errors of [curve.trainErrors, curve.testErrors, folds.validation?.errors ?? []])
    for (const error of errors) maxError = Math.max(maxError, error || 0);
  const x = {
    label: "Leaves",
    low: getPosition(Math.max(2, curve.leafCounts[0])),
    high: 0,
    isInteger: true,
    format: (position: number) => formatCount(2 ** -position),
  };
  const y = isClassification
    ? { label: "Error rate", format: (v: number) => `${Number.parseFloat(formatPercent(v, 2))}%` }
    : { label: "MSE" };
  const yRange = computeNiceRange(0, 1.03 * maxError || 1);
  return drawPlotFrame(surface, x, { ...y, ...yRange }, buildLegend(surface, chart));
}

function buildLegend(surface: Surface, { selection }: PruningChart): LegendEntry[] {
  const { theme } = surface;
  const entries: LegendEntry[] = [
    { text: "Train", swatch: createLineSwatch(surface, theme.train) },
    ...(Number.isFinite(selection.testError)
      ? [{ text: "Test", swatch: createLineSwatch(surface, theme.test) }]
      : []),
    {
      text: "Cross-validated ± 1 SE",
      swatch: createLineSwatch(surface, theme.validation, VALIDATION_DASH),
    },
    {
      text: "Each fold",
      swatch: (x, y) => {
        surface.ctx.globalAlpha = FOLD_OPACITY;
        createLineSwatch(surface, theme.validation)(x, y);
        surface.ctx.globalAlpha = 1;
      },
    },
    { text: "One-SE choice", swatch: (x, y) => drawRing(surface, x, y) },
  ];
  if (selection.isPrunedByHand)
    entries.push({ text: "By hand", swatch: (x, y) => drawDiamond(surface, x, y, theme.muted) });
  return entries;
}

function drawBand(
  { ctx, theme }: Surface,
  frame: Frame,
  positions: number[],
  { errors, standardErrors }: CrossValidation,
): void {
  const addVertex = (i: number, sign: number) =>
    ctx.lineTo(frame.x(positions[i]), frame.y(errors[i] + sign * standardErrors[i]));
  ctx.beginPath();
  for (let i = 0; i < positions.length; i++) addVertex(i, 1);
  for (let i = positions.length - 1; i >= 0; i--) addVertex(i, -1);
  ctx.globalAlpha = BAND_OPACITY;
  ctx.fillStyle = theme.validation;
  ctx.fill();
  ctx.globalAlpha = 1;
}

function drawRing({ ctx, theme }: Surface, x: number, y: number): void {
  ctx.beginPath();
  ctx.arc(x, y, 6, 0, 2 * Math.PI);
  ctx.strokeStyle = theme.ink;
  ctx.lineWidth = 1.75;
  ctx.stroke();
}

function drawDiamond({ ctx }: Surface, x: number, y: number, colour: string): void {
  const radius = 6;
  ctx.beginPath();
  ctx.lineTo(x - radius, y);
  ctx.lineTo(x, y - radius);
  ctx.lineTo(x + radius, y);
  ctx.lineTo(x, y + radius);
  ctx.fillStyle = colour;
  ctx.fill();
}
