/** Where the hand-built tree's nodes and splits lie on the map, in data coordinates. */

import type { RunHeader } from "../../rpc/snapshots";
import { goesLeft, type Side, type Split, type Splits } from "./splits";

/** 0 for x and 1 for y. */
export type AxisIndex = 0 | 1;
export type Interval = [low: number, high: number];
/** The intervals along x and along y. A categorical axis can have several. */
export type Region = [Interval[], Interval[]];

export interface SplitLine {
  path: string;
  axis: AxisIndex;
  position: number;
  /** Its extent along the other axis. */
  spans: Interval[];
  /** False if one position cannot describe the split, as with interleaved categories. */
  isDraggable: boolean;
}

export interface TreeLayout {
  /** Every node that the map's slice passes through. */
  regions: Map<string, Region>;
  leafPaths: string[];
  lines: SplitLine[];
}

export type MapAxes = Pick<RunHeader, "x" | "y" | "axisFeatures">;

export const getAxis = ({ x, y }: MapAxes, axis: AxisIndex) => (axis ? y : x);

/** `getSliceSide` chooses the visible child of a split on a feature that the map does not show. */
export function layOutTree(
  splits: Splits,
  axes: MapAxes,
  getSliceSide: (path: string) => Side,
): TreeLayout {
  const layout: TreeLayout = { regions: new Map(), leafPaths: [], lines: [] };
  function visitNode(path: string, region: Region): void {
    layout.regions.set(path, region);
    const split = splits.get(path);
    const axis = axes.axisFeatures.indexOf(split?.feature ?? -1);
    if (!split) layout.leafPaths.push(path);
    else if (axis !== 0 && axis !== 1) visitNode(path + getSliceSide(path), region);
    else {
      const [left, right] = divideIntervals(region[axis], split, getAxis(axes, axis).codes);
      layout.lines.push(...listLines(path, axis, region[1 - axis], left, right));
      visitNode(`${path}L`, axis ? [region[0], left] : [left, region[1]]);
      visitNode(`${path}R`, axis ? [region[0], right] : [right, region[1]]);
    }
  }
  visitNode("", [[[axes.x.low, axes.x.high]], [[axes.y.low, axes.y.high]]]);
  return layout;
}

function divideIntervals(
  intervals: Interval[],
  split: Split,
  codes: number[] | null,
): [Interval[], Interval[]] {
  const sides: [Interval[], Interval[]] = [[], []];
  for (const [low, high] of intervals) {
    if (split.threshold !== undefined) {
      if (low <= split.threshold) sides[0].push([low, Math.min(split.threshold, high)]);
      if (split.threshold <= high) sides[1].push([Math.max(split.threshold, low), high]);
      continue;
    }
    // The category `codes[i]` is centred on i.
    for (let category = Math.ceil(low); category < high; category++) {
      const side = sides[goesLeft(split, codes?.[category] ?? category) ? 0 : 1];
      const previous = side.at(-1);
      if (previous?.[1] === category - 0.5) previous[1] = category + 0.5;
      else side.push([category - 0.5, category + 0.5]);
    }
  }
  return sides;
}

function listLines(
  path: string,
  axis: AxisIndex,
  spans: Interval[],
  left: Interval[],
  right: Interval[],
): SplitLine[] {
  const findBoundaries = (lower: Interval[], upper: Interval[]) =>
    lower.map(([, high]) => high).filter((high) => upper.some(([low]) => low === high));
  const positions = new Set([...findBoundaries(left, right), ...findBoundaries(right, left)]);
  const isDraggable = left.every(([, high]) => right.every(([low]) => high <= low));
  return [...positions].map((position) => ({ path, axis, position, spans, isDraggable }));
}

export const containsValue = (intervals: Interval[], value: number): boolean =>
  intervals.some(([low, high]) => low <= value && value <= high);

export function findLeafPath({ leafPaths, regions }: TreeLayout, position: number[]) {
  return leafPaths.find((path) =>
    regions.get(path)?.every((intervals, axis) => containsValue(intervals, position[axis])),
  );
}

/** The rectangles of a region, each as its x and y interval. */
export const listRectangles = ([xs, ys]: Region): [Interval, Interval][] =>
  xs.flatMap((x) => ys.map((y): [Interval, Interval] => [x, y]));
