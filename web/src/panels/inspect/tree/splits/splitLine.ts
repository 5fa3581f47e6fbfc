/** The geometry of a split's line on the map, in CSS pixels. */

import type { Frame } from "../../../../canvas/axes";
import type { NodeRegion } from "../../../../generated/rpc";

type Pixel = [x: number, y: number];

export interface SplitLine {
  /** The axis that is split: 0 for x and 1 for y. */
  axis: number;
  ends: [Pixel, Pixel];
  /** The midpoint. */
  handle: Pixel;
}

const HANDLE_HIT_RADIUS = 22;

/** The line at `threshold` on `axis`, across the part of `region` that is inside the frame. */
export function computeSplitLine(
  axis: number,
  threshold: number,
  region: NodeRegion,
  frame: Pick<Frame, "x" | "y">,
): SplitLine {
  const [splitScale, otherScale] = axis ? [frame.y, frame.x] : [frame.x, frame.y];
  const limits = region.intervals[1 - axis] ?? otherScale.domain();
  const clampedScale = otherScale.copy().clamp(true);
  const [start, end] = [clampedScale(limits[0]), clampedScale(limits[limits.length - 1])];
  const toPixel = (offset: number): Pixel =>
    axis ? [offset, splitScale(threshold)] : [splitScale(threshold), offset];
  return { axis, ends: [toPixel(start), toPixel(end)], handle: toPixel((start + end) / 2) };
}

/**
 * Whether a press at `pointer` is on the handle, or within `tolerance` of the line. A touch must be
 * on the handle: the line spans the map, and a touch on it is more likely to be a scroll.
 */
export function hitsSplitLine(
  { axis, ends, handle }: SplitLine,
  pointer: Readonly<Pixel>,
  tolerance: number,
  pointerType: string,
): boolean {
  if (Math.hypot(pointer[0] - handle[0], pointer[1] - handle[1]) <= HANDLE_HIT_RADIUS) return true;
  const [startOffset, endOffset] = ends.map((end) => end[1 - axis] - pointer[1 - axis]);
  const isOnLine =
    Math.abs(pointer[axis] - handle[axis]) <= tolerance && startOffset * endOffset <= 0;
  return isOnLine && pointerType !== "touch";
}
