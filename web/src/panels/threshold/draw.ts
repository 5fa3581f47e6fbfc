/** Draws the panel's charts from the engine's report. `index` is the threshold's, in the sweep. */

import { type Frame, type Surface, setTextStyle, truncateText } from "../../canvas/axes";
import {
  computeNiceRange,
  drawDot,
  drawPlotFrame,
  plotLine,
  plotVerticalLine,
} from "../../canvas/plot";
import type {
  Calibration,
  RankingCurves,
  ThresholdReport,
  ThresholdSweep,
} from "../../generated/rpc";
import { formatCount, formatNumber, formatPercent } from "../../utils/format";

const BIN_COUNT = 40;
const UNIT_RANGE = { low: 0, high: 1 };

export const formatCost = (cost: number): string =>
  Number.isInteger(cost) && cost < 1e9 ? formatCount(cost) : formatNumber(cost);

/** The names of the negative side and the positive side. */
export function getSideNames({ classes, positiveClass }: ThresholdReport): [string, string] {
  return [classes.length === 2 ? classes[1 - positiveClass] : "other", classes[positiveClass]];
}

/** Each side's histogram, as shares of its rows: positives above the axis, negatives below it. */
export function drawDistribution(surface: Surface, report: ThresholdReport, index: number): Frame {
  const { ctx, theme } = surface;
  const { sweep } = report;
  const names = getSideNames(report);
  // On a square-root scale, or the piles at 0 and 1 would flatten the bars near the threshold.
  const sides = [sweep.falsePositiveRate, sweep.recall].map((shares) =>
    computeBinShares(shares).map(Math.sqrt),
  );
  const limit = computeNiceRange(0, Math.max(0.1, ...sides.flat()), 2).high;
  const format = (root: number) => formatPercent(root ** 2, 0);
  const frame = drawPlotFrame(
    surface,
    { ...UNIT_RANGE, label: `Probability of ${names[1]}` },
    { low: -limit, high: limit, label: "Share", format },
  );
  const thresholdX = frame.x(sweep.thresholds[index]);
  sides.forEach((shares, side) => {
    const [zeroY, sign] = [frame.y(0), side ? 1 : -1];
    // The colours of the confusion matrix: a bar's part on the wrong side is an error.
    const [leftColour, rightColour] = side ? [theme.test, theme.train] : [theme.train, theme.test];
    shares.forEach((share, bin) => {
      const [left, right] = [frame.x(bin / BIN_COUNT), frame.x((bin + 1) / BIN_COUNT) - 1];
      const middle = Math.min(Math.max(thresholdX, left), right);
      const height = share && -sign * Math.max(1, Math.abs(frame.y(share) - zeroY));
      ctx.fillStyle = leftColour;
      ctx.fillRect(left, zeroY - sign / 2, middle - left, height);
      ctx.fillStyle = rightColour;
      ctx.fillRect(middle, zeroY - sign / 2, right - middle, height);
    });
    setTextStyle(surface, side ? "left" : "right", theme.ink);
    const text = truncateText(ctx, `Is ${names[side]}`, frame.width / 2.5);
    const [x, y] = side
      ? [frame.left + 6, frame.top + 8]
      : [frame.left + frame.width - 4, frame.top + frame.height - 8];
    ctx.fillText(text, x, y);
  });
  plotVerticalLine(surface, frame, sweep.thresholds[index], { colour: theme.ink });
  drawMark(surface, frame, sweep.thresholds[index], limit);
  return frame;
}

/** Converts the share of rows above each threshold to the share in each bin. */
function computeBinShares(sharesAbove: Float64Array): number[] {
  const stride = (sharesAbove.length - 1) / BIN_COUNT;
  const getEdge = (bin: number) =>
    bin === 0 ? 1 : bin === BIN_COUNT ? 0 : sharesAbove[bin * stride];
  return Array.from({ length: BIN_COUNT }, (_, bin) => getEdge(bin) - getEdge(bin + 1) || 0);
}

export function drawRoc(
  surface: Surface,
  curves: RankingCurves,
  sweep: ThresholdSweep,
  index: number,
) {
  const frame = drawUnitFrame(surface, "False positive rate", "Recall");
  drawGuide(surface, frame, 0, 1, "chance");
  drawCurve(surface, frame, curves.falsePositiveRate, curves.recall);
  drawMark(surface, frame, sweep.falsePositiveRate[index], sweep.recall[index]);
  return frame;
}

export function drawPrecisionRecall(
  surface: Surface,
  curves: RankingCurves,
  sweep: ThresholdSweep,
  index: number,
) {
  const frame = drawUnitFrame(surface, "Recall", "Precision");
  drawGuide(surface, frame, curves.positiveShare, curves.positiveShare, "chance");
  // Steps, because precision is not linear between two thresholds.
  const steps = Array.from(curves.recall).flatMap((recall, i) => [
    [curves.recall[Math.max(i - 1, 0)], curves.precision[i]],
    [recall, curves.precision[i]],
  ]);
  plotLine(surface, frame, steps, { colour: surface.theme.test });
  drawMark(surface, frame, sweep.recall[index], sweep.precision[index]);
  return frame;
}

export function drawCost(surface: Surface, { thresholds, cost }: ThresholdSweep, index: number) {
  const y = { ...computeNiceRange(0, Math.max(...cost) || 1, 4), label: "Total cost" };
  const frame = drawPlotFrame(surface, { ...UNIT_RANGE, label: "Threshold" }, y);
  drawCurve(surface, frame, thresholds, cost);
  drawMark(surface, frame, thresholds[index], cost[index]);
  return frame;
}

export function drawCalibration(surface: Surface, calibration: Calibration) {
  const { meanProbability, positiveShare, low, high } = calibration;
  const colour = surface.theme.test;
  const frame = drawUnitFrame(surface, "Probability", "Share positive");
  drawGuide(surface, frame, 0, 1, "ideal");
  meanProbability.forEach((x, bin) => {
    const ends = [low[bin], high[bin]].map((y) => [x, y]);
    plotLine(surface, frame, ends, { colour, width: 1 });
    drawDot(surface, frame.x(x), frame.y(positiveShare[bin]), 3, colour);
  });
  return frame;
}

const drawUnitFrame = (surface: Surface, xLabel: string, yLabel: string) =>
  drawPlotFrame(surface, { ...UNIT_RANGE, label: xLabel }, { ...UNIT_RANGE, label: yLabel });

function drawCurve(surface: Surface, frame: Frame, x: Float64Array, y: Float64Array): void {
  const points = Array.from(x, (value, i) => [value, y[i]]);
  plotLine(surface, frame, points, { colour: surface.theme.test });
}

/** The dashed line of chance, or of perfect calibration. */
function drawGuide(
  surface: Surface,
  frame: Frame,
  startY: number,
  endY: number,
  label: string,
): void {
  const points = [startY, endY].map((y, x) => [x, y]);
  plotLine(surface, frame, points, { colour: surface.theme.muted, width: 1, dash: [3, 3] });
  // Beside the line's left end if it is level, and otherwise under its middle.
  const [x, y] = startY === endY ? [0.03, frame.y(startY) - 8] : [0.52, frame.y(0.38)];
  setTextStyle(surface, "left");
  surface.ctx.fillText(label, frame.x(x), y);
}

function drawMark(surface: Surface, frame: Frame, x: number, y: number): void {
  drawDot(surface, frame.x(x), frame.y(y), 6.5, surface.theme.paper);
  drawDot(surface, frame.x(x), frame.y(y), 5, surface.theme.ink);
}
