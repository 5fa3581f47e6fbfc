/** The Effect report's charts: ICE curves under their average, and a heat map of two features. */

import {
  type AxisStyle,
  createFrame,
  drawAxes,
  measureAxisMargin,
  type Surface,
} from "../../canvas/axes";
import { COLOUR_BAR_WIDTH, createLineSwatch, drawColourBar } from "../../canvas/legend";
import { getRampColour, VIRIDIS } from "../../canvas/palette";
import { drawDot, drawPlotFrame, plotLine, TOP_MARGIN, X_AXIS_HEIGHT } from "../../canvas/plot";
import { getClassLabel } from "../../canvas/shading";
import { getDisplayedRun } from "../../components/report/report";
import type { DependenceReport, EffectAxis } from "../../generated/rpc";
import type { Settings } from "../../generated/schema";
import { capitalize, formatDate, formatNumber, formatPercent } from "../../utils/format";
import { computeExtent } from "./figures";
import { getClassLineStyle } from "./Plot";

const ICE_OPACITY = 0.3;

const isClassification = () => getDisplayedRun().header.classes.length > 0;

export const formatOutput = ({ isTargetDate }: DependenceReport, value: number): string =>
  isClassification()
    ? formatPercent(value)
    : isTargetDate
      ? formatDate(value)
      : formatNumber(value);

function getOutputName({ outputs, outputIndex }: DependenceReport): string {
  return isClassification()
    ? `probability of ${getClassLabel(getDisplayedRun().header, outputIndex)}`
    : `predicted ${outputs[0]}`;
}

export const formatMeanLabel = (report: DependenceReport): string =>
  `Mean ${getOutputName(report)}`;

/** The grid's indices for a list of categories: in their own order, or the largest effect first. */
export function listTopDown({ grid, hasOwnOrder }: EffectAxis): number[] {
  const indices = [...grid.keys()];
  return hasOwnOrder ? indices : indices.reverse();
}

const formatGridValue = ({ labels, isDate, grid }: EffectAxis, index: number) =>
  labels?.[index] ?? (isDate ? formatDate : formatNumber)(grid[index]);

export function describeCurves(report: DependenceReport): string {
  const [axis] = report.axes;
  const means = Array.from(report.means[report.outputIndex], (mean) => formatOutput(report, mean));
  if (axis.labels) {
    const entries = listTopDown(axis).map((i) => `${axis.labels?.[i]} ${means[i]}`);
    return `${formatMeanLabel(report)} by ${axis.name}: ${entries.join(", ")}.`;
  }
  const [first, last] = [0, means.length - 1].map((i) => formatGridValue(axis, i));
  return `As ${axis.name} rises from ${first} to ${last}: ${formatMeanLabel(report)} goes from ${means[0]} to ${means.at(-1)}.`;
}

export function describeHeatMap(report: DependenceReport): string {
  const [first, second] = report.axes;
  const means = report.means[report.outputIndex];
  const known = means.filter(Number.isFinite);
  const describeCell = (value: number) => {
    const index = means.indexOf(value);
    const [i, j] = [Math.floor(index / second.grid.length), index % second.grid.length];
    return `${formatOutput(report, value)}, at ${formatGridValue(first, i)} and ${formatGridValue(second, j)}`;
  };
  return `${formatMeanLabel(report)} by ${first.name} and ${second.name}. Lowest: ${describeCell(Math.min(...known))}. Highest: ${describeCell(Math.max(...known))}.`;
}

function createOutputAxis(
  report: DependenceReport,
  label: string,
  lists: ArrayLike<number>[],
): AxisStyle {
  const { low, high } = computeExtent(...lists);
  const decimals = high - low < 0.008 ? 2 : Number(high - low < 0.08);
  const format = isClassification() ? (value: number) => formatPercent(value, decimals) : undefined;
  return { low, high, label, format, isDate: report.isTargetDate };
}

/** Categories go down the chart, where their labels have room. */
export function drawCurves(
  surface: Surface,
  report: DependenceReport,
  mode: Settings["ice"],
): void {
  const { ctx, theme } = surface;
  const { outputs, outputIndex, means, axes } = report;
  const [axis] = axes;
  const order = listTopDown(axis);
  const toCurve = (values: Float64Array) =>
    order.map((i) => values[i] - (mode === "centred" ? values[order[0]] : 0));
  const rowCurves = mode === "off" ? [] : report.curves.map(toCurve);
  const showsAllClasses = mode === "off" && outputs.length > 2;
  const averages = showsAllClasses
    ? outputs.map((text, k) => ({
        text,
        curve: toCurve(means[k]),
        ...getClassLineStyle(k, outputs.length),
      }))
    : [{ text: "average", curve: toCurve(means[outputIndex]), colour: theme.train, dash: [] }];

  const name = showsAllClasses ? "probability" : getOutputName(report);
  const label = `${{ rows: "", centred: "change in ", off: "mean " }[mode]}${name}`;
  const curves = [...rowCurves, ...averages.map(({ curve }) => curve)];
  const outputAxis = createOutputAxis(
    report,
    capitalize(label),
    isClassification() ? [[0], ...curves] : curves,
  );
  outputAxis.isDate &&= mode !== "centred";
  const legend = averages.map(({ text, colour, dash }) => ({
    text,
    swatch: createLineSwatch(surface, colour, dash),
  }));
  if (rowCurves.length)
    legend.push({ text: "one row", swatch: createLineSwatch(surface, theme.muted) });

  const { labels, grid, isDate } = axis;
  const categories = labels && order.map((i) => labels[i]).reverse();
  const frame = categories
    ? drawPlotFrame(
        surface,
        outputAxis,
        { label: axis.name, categories, low: -0.5, high: grid.length - 0.5 },
        legend,
      )
    : drawPlotFrame(
        surface,
        { ...computeExtent(grid), label: axis.name, isDate },
        outputAxis,
        legend,
      );
  const toPoints = (curve: number[]) =>
    curve.map((value, i) => (categories ? [value, grid.length - 1 - i] : [grid[i], value]));

  ctx.globalAlpha = ICE_OPACITY;
  for (const curve of rowCurves)
    plotLine(surface, frame, toPoints(curve), { colour: theme.muted, width: 1 });
  ctx.globalAlpha = 1;
  for (const { curve, colour, dash } of averages) {
    const points = toPoints(curve);
    if (rowCurves.length) plotLine(surface, frame, points, { colour: theme.paper, width: 5.5 });
    plotLine(surface, frame, points, { colour, dash, width: 2.5 });
    for (const [x, y] of points) drawDot(surface, frame.x(x), frame.y(y), 3, colour);
  }
}

/** The axis of a heat map, and its cells' edges: half way between the grid's values. */
function createCellAxis({ name, labels, isDate, grid }: EffectAxis) {
  const centres = labels ? [...grid.keys()] : [...grid];
  const last = centres.length - 1;
  const padding = labels || !last ? 0.5 : (centres[last] - centres[0]) / last / 2;
  const midpoints = centres.slice(1).map((centre, i) => (centres[i] + centre) / 2);
  const edges = [centres[0] - padding, ...midpoints, centres[last] + padding];
  const isInteger = centres.every(Number.isInteger);
  return {
    label: name,
    categories: labels,
    isDate,
    isInteger,
    low: edges[0],
    high: edges[last + 1],
    edges,
  };
}

export function drawHeatMap(surface: Surface, report: DependenceReport): void {
  const { ctx, ratio } = surface;
  const [x, y] = report.axes.map(createCellAxis);
  const means = report.means[report.outputIndex];
  const bar = createOutputAxis(report, formatMeanLabel(report), [means]);
  const left = measureAxisMargin(surface, y);
  const width = surface.width - left - COLOUR_BAR_WIDTH;
  const height = surface.height - TOP_MARGIN - X_AXIS_HEIGHT;
  const frame = createFrame({ left, top: TOP_MARGIN, width, height }, x, y, ratio);
  const snap = (value: number) => Math.round(value * ratio) / ratio;
  const [xs, ys] = [x.edges.map(frame.x).map(snap), y.edges.map(frame.y).map(snap)];
  means.forEach((mean, index) => {
    if (Number.isNaN(mean)) return;
    const [i, j] = [Math.floor(index / (ys.length - 1)), index % (ys.length - 1)];
    ctx.fillStyle = getRampColour(VIRIDIS, (mean - bar.low) / (bar.high - bar.low));
    ctx.fillRect(xs[i], ys[j + 1], xs[i + 1] - xs[i], ys[j] - ys[j + 1]);
  });
  drawAxes(surface, frame, x, y);
  drawColourBar(surface, frame, [VIRIDIS], bar);
}
