/** A validation or learning curve: the mean score of each candidate, with each fold's. */

import { type AxisStyle, drawClipped, type Frame, type Surface } from "../../canvas/axes";
import { createLineSwatch, type LegendEntry } from "../../canvas/legend";
import {
  computeNiceRange,
  drawDot,
  drawPlotFrame,
  plotLine,
  plotVerticalLine,
} from "../../canvas/plot";
import { buildChoiceLegend, drawChoices, type ScoreChart } from "./marks";

const [BAND_OPACITY, FOLD_OPACITY] = [0.2, 0.3];
const CURRENT_DASH = [3, 3];

/** Where the candidates are on the x axis. */
function getXAxis({ axes, scores }: ScoreChart): { axis: AxisStyle; positions: number[] } {
  if (axes.length) {
    const [{ label, tickLabels }] = axes;
    const axis = { label, low: -0.5, high: tickLabels.length - 0.5, categories: tickLabels };
    return { axis, positions: tickLabels.map((_, i) => i) };
  }
  const positions = Array.from(scores?.rowCounts ?? []);
  const high = 1.04 * (positions.at(-1) ?? 1);
  return { axis: { label: "Training rows", low: 0, high, isInteger: true }, positions };
}

function getYAxis({ metric, scores }: ScoreChart): AxisStyle {
  const values = [...(scores?.foldScores ?? []), ...(scores?.trainMeans ?? [])].filter(
    Number.isFinite,
  );
  const [min, max] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  const range = computeNiceRange(min, max > min ? max : min + (Math.abs(min) || 1) / 10);
  return { label: metric.label, format: metric.formatTick, ...range };
}

/** Returns a function that gives the candidate nearest to a canvas position. */
export function drawScoreCurve(surface: Surface, chart: ScoreChart) {
  const { axis, positions } = getXAxis(chart);
  const frame = drawPlotFrame(surface, axis, getYAxis(chart), buildLegend(surface, chart));
  const { left, top, width, height } = frame;
  drawClipped(surface, { left, top: top - 8, width: width + 8, height: height + 16 }, () => {
    if (chart.currentIndex >= 0) {
      const style = { colour: surface.theme.accent, width: 1.5, dash: CURRENT_DASH };
      plotVerticalLine(surface, frame, positions[chart.currentIndex], style);
    }
    drawScores(surface, frame, chart, positions);
  });
  return (x: number) => {
    const distances = positions.map((position) => Math.abs(frame.x(position) - x));
    return distances.indexOf(Math.min(...distances));
  };
}

function drawScores(surface: Surface, frame: Frame, chart: ScoreChart, positions: number[]): void {
  const { ctx, theme } = surface;
  const { scores, foldCount, selectedFold } = chart;
  if (!scores) return;
  const { means, standardErrors } = scores.summary;
  const getPoints = (getScore: (index: number) => number) =>
    positions.map((x, i) => [x, getScore(i)]).filter(([, y]) => Number.isFinite(y));
  const plotMeans = (values: Float64Array, colour: string) => {
    const points = getPoints((i) => values[i]);
    plotLine(surface, frame, points, { colour });
    for (const [x, y] of points) drawDot(surface, frame.x(x), frame.y(y), 2.5, colour);
  };
  for (let fold = 0; fold < foldCount; fold++) {
    const isSelected = fold + 1 === selectedFold;
    ctx.globalAlpha = isSelected ? 1 : FOLD_OPACITY;
    const points = getPoints((i) => scores.foldScores[i * foldCount + fold]);
    plotLine(surface, frame, points, {
      colour: isSelected ? theme.ink : theme.validation,
      width: 1,
    });
  }
  const [upper, lower] = [1, -1].map((sign) =>
    getPoints((i) => means[i] + sign * standardErrors[i]),
  );
  ctx.beginPath();
  for (const [x, y] of [...upper, ...lower.reverse()]) ctx.lineTo(frame.x(x), frame.y(y));
  ctx.globalAlpha = BAND_OPACITY;
  ctx.fillStyle = theme.validation;
  ctx.fill();
  ctx.globalAlpha = 1;
  plotMeans(scores.trainMeans, theme.train);
  plotMeans(means, theme.validation);
  drawChoices(surface, chart, (i) => [frame.x(positions[i]), frame.y(means[i])]);
}

function buildLegend(surface: Surface, chart: ScoreChart): LegendEntry[] {
  const { ctx, theme } = surface;
  const entries: LegendEntry[] = [
    { text: "Train", swatch: createLineSwatch(surface, theme.train) },
    { text: "Cross-validated ± 1 SE", swatch: createLineSwatch(surface, theme.validation) },
    {
      text: "Each fold",
      swatch: (x, y) => {
        ctx.globalAlpha = FOLD_OPACITY;
        createLineSwatch(surface, theme.validation)(x, y);
        ctx.globalAlpha = 1;
      },
    },
    ...buildChoiceLegend(surface, chart),
  ];
  if (chart.currentIndex >= 0)
    entries.push({
      text: "Current",
      swatch: createLineSwatch(surface, theme.accent, CURRENT_DASH),
    });
  if (chart.selectedFold)
    entries.push({
      text: `Fold ${chart.selectedFold}`,
      swatch: createLineSwatch(surface, theme.ink),
    });
  return entries;
}
