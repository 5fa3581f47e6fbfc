/** The mean score for each pair of values. The first setting is on the x axis. */

import {
  createFrame,
  drawAxes,
  measureAxisMargin,
  type Surface,
  setTextStyle,
} from "../../canvas/axes";
import { type LegendEntry, layOutLegend } from "../../canvas/legend";
import { getRampColour, MAP_INK, MAP_PAPER, VIRIDIS } from "../../canvas/palette";
import { createBlockSwatch, TOP_MARGIN, X_AXIS_HEIGHT } from "../../canvas/plot";
import { buildChoiceLegend, drawChoices, type ScoreChart } from "./marks";

const MIN_TEXT_HEIGHT = 14;
const MARK_INSET = 5;

/** Returns a function that gives the candidate at a canvas position, or −1. */
export function drawHeatMap(surface: Surface, chart: ScoreChart) {
  const { ctx, theme } = surface;
  const [x, y] = chart.axes.map(({ label, tickLabels }) => ({
    label,
    low: -0.5,
    high: tickLabels.length - 0.5,
    categories: tickLabels,
  }));
  const [columnCount, rowCount] = [x.categories.length, y.categories.length];
  const means = chart.scores?.summary.means ?? [];
  // By rank: a few underfitted corners would otherwise take most of the colour range.
  const ranked = [...new Set(means)].filter(Number.isFinite).sort((a, b) => a - b);
  if (!chart.metric.greaterIsBetter) ranked.reverse();
  const getRank = (mean: number) => (ranked.indexOf(mean) + 0.5) / ranked.length;

  const left = measureAxisMargin(surface, y);
  const legend = layOutLegend(surface, buildLegend(surface, chart), surface.width - left);
  const height = surface.height - TOP_MARGIN - X_AXIS_HEIGHT - legend.height;
  const box = { left, top: TOP_MARGIN, width: surface.width - left - 2, height };
  const frame = createFrame(box, x, y, surface.ratio);
  const [cellWidth, cellHeight] = [frame.width / columnCount, frame.height / rowCount];
  const getCorner = (index: number) => [
    frame.x(Math.floor(index / rowCount) - 0.5),
    frame.y((index % rowCount) + 0.5),
  ];
  for (let index = 0; index < columnCount * rowCount; index++) {
    const [[cellLeft, cellTop], mean] = [getCorner(index), means[index]];
    ctx.fillStyle = Number.isFinite(mean) ? getRampColour(VIRIDIS, getRank(mean)) : theme.line;
    ctx.fillRect(cellLeft + 0.5, cellTop + 0.5, cellWidth - 1, cellHeight - 1);
    if (!Number.isFinite(mean)) continue;
    setTextStyle(surface, "center", getRank(mean) < 0.5 ? MAP_PAPER : MAP_INK);
    const text = chart.metric.formatCell(mean);
    if (cellHeight >= MIN_TEXT_HEIGHT && ctx.measureText(text).width < cellWidth)
      ctx.fillText(text, cellLeft + cellWidth / 2, cellTop + cellHeight / 2 + 1);
  }
  drawAxes(surface, frame, x, y);
  if (chart.currentIndex >= 0) {
    const [cellLeft, cellTop] = getCorner(chart.currentIndex);
    outlineCell(surface, cellLeft, cellTop, cellWidth, cellHeight);
  }
  drawChoices(surface, chart, (index) => {
    const [cellLeft, cellTop] = getCorner(index);
    return [cellLeft + cellWidth - MARK_INSET, cellTop + MARK_INSET];
  });
  legend.draw(left, TOP_MARGIN + height + X_AXIS_HEIGHT);

  return (pointerX: number, pointerY: number) => {
    const [column, row] = [frame.x.invert(pointerX), frame.y.invert(pointerY)].map(Math.round);
    const isInside = column >= 0 && column < columnCount && row >= 0 && row < rowCount;
    return isInside ? column * rowCount + row : -1;
  };
}

function outlineCell({ ctx, theme }: Surface, x: number, y: number, width: number, height: number) {
  ctx.strokeStyle = theme.paper;
  ctx.lineWidth = 4;
  ctx.strokeRect(x, y, width, height);
  ctx.strokeStyle = theme.accent;
  ctx.lineWidth = 2;
  ctx.strokeRect(x, y, width, height);
}

function buildLegend(surface: Surface, chart: ScoreChart): LegendEntry[] {
  const entries: LegendEntry[] = [
    { text: `${chart.metric.cellLabel}, by rank:` },
    { text: "Worse", swatch: createBlockSwatch(surface, getRampColour(VIRIDIS, 0)) },
    { text: "Better", swatch: createBlockSwatch(surface, getRampColour(VIRIDIS, 1)) },
    ...buildChoiceLegend(surface, chart),
  ];
  if (chart.currentIndex >= 0)
    entries.push({ text: "Current", swatch: (x, y) => outlineCell(surface, x - 5, y - 4, 10, 8) });
  return entries;
}
