/** The embedding of the rows by proximity, and the marks of the picked row's neighbours. */

import type { Surface } from "../../canvas/axes";
import type { LegendEntry } from "../../canvas/legend";
import { drawMarker } from "../../canvas/markers";
import { drawPlotFrame } from "../../canvas/plot";
import { getMarkerIndex, getMarkers } from "../../canvas/points";
import type { Dot } from "../../components/inspection/DotChart";
import { drawRing, strokeOnMap } from "../../components/map/overlays";
import type { ProximityReport } from "../../generated/rpc";
import type { RunHeader } from "../../rpc/snapshots";
import { formatDate, formatNumber, formatPercent } from "../../utils/format";

const MAX_LEGEND_CLASSES = 10;

export function drawNeighbourRings(ctx: CanvasRenderingContext2D, positions: number[][]): void {
  ctx.beginPath();
  for (const [x, y] of positions) {
    ctx.moveTo(x + 6.5, y);
    ctx.arc(x, y, 6.5, 0, 2 * Math.PI);
  }
  strokeOnMap(ctx, 1.25);
}

export function drawEmbedding(surface: Surface, report: ProximityReport, runHeader: RunHeader) {
  const { ctx } = surface;
  // A curve's points have one colour on the map. Here no axis shows the target, so colour does.
  const header: RunHeader = {
    ...runHeader,
    kind: runHeader.classes.length ? "classes" : "surface",
  };
  const markers = getMarkers(header, surface.theme);
  const drawRow = (target: number, x: number, y: number, radius = 3) => {
    const marker = markers[getMarkerIndex(header, target)];
    if (marker) drawMarker(ctx, marker, x, y, radius);
  };
  const entries = listLegendLevels(header).map(
    ([text, target]): LegendEntry => ({ text, swatch: (x, y) => drawRow(target, x, y, 3.5) }),
  );
  const listedRows = [report.picked, ...report.neighbours];
  const [xAxis, yAxis] = [report.x, report.y].map((sampled, axis) => {
    const values = [...sampled, ...listedRows.map(({ coordinates }) => coordinates[axis])];
    const [min, max] = [Math.min(...values), Math.max(...values)];
    const margin = 0.07 * (max - min) || 1;
    const share = formatPercent(report.varianceShares[axis], 0);
    return {
      label: `MDS ${axis + 1} (${share} of variance)`,
      low: min - margin,
      high: max + margin,
    };
  });
  const frame = drawPlotFrame(surface, xAxis, yAxis, entries);

  const dots = Array.from(report.ids, (id, row): Dot => {
    const [x, y] = [frame.x(report.x[row]), frame.y(report.y[row])];
    drawRow(report.targets[row], x, y);
    return { id, x, y };
  });
  const [picked, ...neighbours] = listedRows.map(({ row, coordinates }) => {
    const [x, y] = [frame.x(coordinates[0]), frame.y(coordinates[1])];
    if (row.target !== null) drawRow(row.target, x, y);
    return [x, y];
  });
  drawNeighbourRings(ctx, neighbours);
  drawRing(ctx, picked[0], picked[1], 10);
  return dots;
}

function listLegendLevels({ classes, target }: RunHeader): [string, number][] {
  if (classes.length) return classes.slice(0, MAX_LEGEND_CLASSES).map((name, i) => [name, i]);
  return [0, 0.5, 1].map((t) => {
    const value = target.low + t * (target.high - target.low);
    const text = target.isDate ? formatDate(value).slice(0, 10) : formatNumber(value);
    return [t ? text : `${target.label} ${text}`, value];
  });
}
