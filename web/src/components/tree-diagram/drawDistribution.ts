/** The plots inside a node's card. */

import { type Box, type Surface, setTextStyle, truncateText } from "../../canvas/axes";
import { getClassColour } from "../../canvas/palette";
import type { TreeDiagramData } from "../../generated/rpc";
import { formatDate, formatNumber } from "../../utils/format";

const MISSING_COLUMN_GAP = 0.7; // in columns
const AXIS_LABEL_OFFSET = 8;
/** The least width on screen, in pixels, of a column that shows its category's name. */
const MIN_LABELLED_COLUMN_WIDTH = 34;

function listCells({ histograms }: TreeDiagramData, node: number) {
  const { offsets, cellColumn, cellTarget, cellWeight } = histograms;
  return Array.from(cellWeight.subarray(offsets[node], offsets[node + 1]), (weight, i) => ({
    column: cellColumn[offsets[node] + i],
    target: cellTarget[offsets[node] + i],
    weight,
  }));
}
type Cells = ReturnType<typeof listCells>;

function sumWeights(cells: Cells, key: "column" | "target", length: number): Float64Array {
  const sums = new Float64Array(length);
  for (const cell of cells) sums[cell[key]] += cell.weight;
  return sums;
}

/** A leaf's targets: a bar of class shares, or a histogram on the whole tree's range. */
export function drawTargetPlot(
  { ctx, theme }: Surface,
  tree: TreeDiagramData,
  node: number,
  { left, top, width, height }: Box,
): void {
  const binCount = tree.histograms.targetBinCount;
  const weights = sumWeights(listCells(tree, node), "target", binCount);
  if (tree.predictedClass) {
    const scale = width / (weights.reduce((sum, weight) => sum + weight) || 1);
    let x = left;
    for (const [index, weight] of weights.entries()) {
      ctx.fillStyle = getClassColour(index, binCount);
      ctx.fillRect(x, top + 1, weight * scale, height - 2);
      x += weight * scale;
    }
    return;
  }
  const scale = height / (Math.max(...weights) || 1);
  ctx.fillStyle = theme.muted;
  ctx.fillRect(left, top + height, width, 0.5);
  for (const [bin, weight] of weights.entries())
    ctx.fillRect(left + (bin * width) / binCount, top + height, width / binCount, -weight * scale);
}

/** Maps columns to x. Missing values have their own column, at the end on the side that they take. */
function createColumnScale({ histograms, missingLeft }: TreeDiagramData, node: number, box: Box) {
  const columnCount = histograms.columnCount[node];
  const extraCount = histograms.hasMissing[node] ? 1 + MISSING_COLUMN_GAP : 0;
  const step = box.width / (columnCount + extraCount);
  const start = box.left + (missingLeft[node] ? extraCount * step : 0);
  const end = start + columnCount * step;
  const missingX = missingLeft[node] ? box.left : box.left + box.width - step;
  const getX = (column: number) => (column < columnCount ? start + column * step : missingX);
  const splitX = start + histograms.leftColumnCount[node] * step;
  return { columnCount, step, start, end, missingX, splitX, getX };
}
type ColumnScale = ReturnType<typeof createColumnScale>;

/** A split's rows along its feature, with the threshold marked. */
export function drawSplitPlot(surface: Surface, tree: TreeDiagramData, node: number, box: Box) {
  const { ctx, theme } = surface;
  const scale = createColumnScale(tree, node, box);
  const bottom = box.top + box.height;
  const drawRows = tree.predictedClass ? drawClassHistogram : drawScatterPlot;
  drawRows(surface, tree, node, box, scale);

  ctx.fillStyle = theme.muted;
  ctx.fillRect(scale.start, bottom, scale.end - scale.start, 0.5);
  ctx.fillStyle = theme.ink;
  ctx.fillRect(scale.splitX - 0.5, box.top - 1, 1, box.height + 1);
  ctx.beginPath();
  ctx.moveTo(scale.splitX, bottom - 1);
  ctx.lineTo(scale.splitX + 3, bottom + 3.5);
  ctx.lineTo(scale.splitX - 3, bottom + 3.5);
  ctx.fill();
}

function drawClassHistogram(
  { ctx }: Surface,
  tree: TreeDiagramData,
  node: number,
  box: Box,
  { columnCount, step, getX }: ColumnScale,
): void {
  const cells = listCells(tree, node);
  const yScale = box.height / Math.max(...sumWeights(cells, "column", columnCount + 1));
  const stackHeights = new Float64Array(columnCount + 1);
  for (const { column, target, weight } of cells) {
    stackHeights[column] += weight * yScale;
    ctx.fillStyle = getClassColour(target, tree.histograms.targetBinCount);
    const top = box.top + box.height - stackHeights[column];
    ctx.fillRect(getX(column) + 0.06 * step, top, 0.88 * step, weight * yScale);
  }
}

/** A dot for each occupied cell, darker for more weight, and a line at each child's mean. */
function drawScatterPlot(
  { ctx, theme }: Surface,
  tree: TreeDiagramData,
  node: number,
  box: Box,
  { step, splitX, getX }: ColumnScale,
): void {
  const { targetBinCount, targetMean, targetLow, targetHigh } = tree.histograms;
  const cells = listCells(tree, node);
  const maxWeight = Math.max(...cells.map(({ weight }) => weight));
  const getY = (share: number) => box.top + box.height * (1 - share);
  const [opacity, dotWidth] = [ctx.globalAlpha, Math.max(1.8, step - 5)];
  ctx.fillStyle = theme.ink;
  for (const { column, target, weight } of cells) {
    ctx.globalAlpha = opacity * (0.2 + (0.55 * weight) / maxWeight);
    const y = getY((target + 0.5) / targetBinCount);
    ctx.fillRect(getX(column) + (step - dotWidth) / 2, y - 0.9, dotWidth, 1.8);
  }
  ctx.globalAlpha = opacity;
  ctx.fillStyle = theme.residual;
  for (const [side, edge] of [box.left, box.left + box.width].entries()) {
    const mean = targetMean[tree.left[node] + side];
    const y = getY((mean - targetLow) / (targetHigh - targetLow || 1));
    ctx.fillRect(splitX, y - 0.6, edge - splitX, 1.2);
  }
}

function formatLimit(value: number, isDate?: boolean): string {
  if (isDate) return formatDate(value).slice(0, 10);
  const text = formatNumber(value, Math.abs(value) < 1 ? 2 : 3);
  return Number.isInteger(value) ? text.replace(/\.0+$/, "") : text;
}

/** Labels the axis of `drawSplitPlot`. `zoom` is the scale at which the card is drawn. */
export function drawSplitAxis(
  surface: Surface,
  tree: TreeDiagramData,
  node: number,
  box: Box,
  zoom: number,
): void {
  const { ctx } = surface;
  const { low, high, hasMissing, columnCategories } = tree.histograms;
  const { categories, isDate } = tree.features[tree.feature[node]];
  const { step, start, end, missingX, getX } = createColumnScale(tree, node, box);
  // Labels keep their size as the card grows, so zooming in makes room for more of them.
  const textScale = 1 / Math.max(1, zoom);
  function drawLabel(text: string, x: number, align: CanvasTextAlign, maxWidth: number) {
    ctx.save();
    ctx.translate(x, box.top + box.height + AXIS_LABEL_OFFSET + 1);
    ctx.scale(textScale, textScale);
    setTextStyle(surface, align);
    ctx.fillText(truncateText(ctx, text, maxWidth / textScale), 0, 0);
    ctx.restore();
  }

  const isWide = step / textScale >= MIN_LABELLED_COLUMN_WIDTH;
  if (hasMissing[node]) drawLabel("?", missingX + step / 2, "center", Infinity);
  const codes = columnCategories[node];
  if (categories && codes && isWide) {
    for (const [column, code] of codes.entries())
      drawLabel(categories[code], getX(column) + step / 2, "center", step - 6 * textScale);
    return;
  }
  if (low[node] > high[node]) return; // no row has the feature
  const labels = categories
    ? ["yes", "no"]
    : [low[node], high[node]].map((limit) => formatLimit(limit, isDate));
  setTextStyle(surface, "left");
  // A truncated number would read as another number.
  if (ctx.measureText(labels.join("  ")).width * textScale > end - start) return;
  drawLabel(labels[0], start, "left", Infinity);
  drawLabel(labels[1], end, "right", Infinity);
}
