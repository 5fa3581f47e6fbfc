/** Presents the hand-built tree as a run of one round, so that the usual map can draw it. */

import { MAX_BOX_COORDINATE } from "../../canvas/box-grid";
import type { Round, Run } from "../../rpc/run";
import type { Axis, MapPoints, RunHeader } from "../../rpc/snapshots";
import { findLeafPath, type Interval, listRectangles, type TreeLayout } from "./layout";

/** About one cell for each pixel, so that a leaf's edge lies under its split's line. */
const GRID_SIZE = 400;

/** Returns the class fractions, or the mean, of the leaf at `path`. */
type GetLeafValue = (path: string) => number[];

interface Cell {
  x: Interval;
  y: Interval;
  value: number[];
}

/** With `rowIds`, only those training points are drawn. */
export function buildMapRun(
  run: Run,
  layout: TreeLayout,
  getLeafValue: GetLeafValue,
  rowIds?: Int32Array,
): Run {
  const { kind, train, x, y } = run.header;
  // The raster cache is keyed by the header's identity, so each picture needs a new header.
  const header: RunHeader = {
    ...run.header,
    train: rowIds ? filterPoints(train, new Set(rowIds)) : train,
    gridShape: [GRID_SIZE, kind === "surface" ? GRID_SIZE : 1],
  };
  const cells = layout.leafPaths.flatMap((path) =>
    listRectangles(layout.regions.get(path) ?? [[], []]).map(([xs, ys]) => ({
      x: normalizeInterval(xs, x),
      y: normalizeInterval(ys, y),
      value: getLeafValue(path),
    })),
  );
  const round: Round =
    kind === "classes"
      ? buildBoxes(cells, header.channelCount)
      : { ensembleGrid: buildGrid(cells, header.gridShape) };
  if (kind === "curve") {
    round.predictions = Float32Array.from(
      train.x,
      (value) => getLeafValue(findLeafPath(layout, [value, y.low]) ?? "")[0],
    );
  }
  // Round 0 stays, because it sets the scale of the residual plot.
  return { ...run, header, rounds: [run.rounds[0], round], lastReceivedRound: 1 };
}

const normalizeInterval = (interval: Interval, { low, high }: Axis) =>
  interval.map((value) => (value - low) / (high - low)) as Interval;

function buildBoxes(cells: Cell[], channelCount: number): Round {
  const edges = cells.flatMap(({ x, y }) => [...x, ...y]);
  return {
    boxes: Uint16Array.from(edges, (edge) => Math.round(edge * MAX_BOX_COORDINATE)),
    boxValues: Float32Array.from(cells.flatMap(({ value }) => value.slice(-channelCount))),
  };
}

function buildGrid(cells: Cell[], [columnCount, rowCount]: [number, number]): Float32Array {
  const grid = new Float32Array(columnCount * rowCount);
  for (const { x, y, value } of cells) {
    const [left, right] = x.map((edge) => Math.round(edge * columnCount));
    const [bottom, top] = y.map((edge) => Math.round(edge * rowCount));
    for (let row = bottom; row < top; row++) {
      grid.fill(value[0], row * columnCount + left, row * columnCount + right);
    }
  }
  return grid;
}

function filterPoints({ x, y, target, ids }: MapPoints, keptIds: Set<number>): MapPoints {
  const isKept = (_: number, index: number) => keptIds.has(ids[index]);
  return {
    x: x.filter(isKept),
    y: y.filter(isKept),
    target: target.filter(isKept),
    ids: ids.filter(isKept),
  };
}
