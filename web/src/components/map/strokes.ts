/** What each tool does to the data, for mouse, touch and keyboard input alike. */

import { computed } from "@preact/signals";
import type { Frame } from "../../canvas/axes";
import type { MapPoints, RunHeader } from "../../rpc/snapshots";
import {
  addPoint,
  brushClass,
  erasePoints,
  movePoint,
  selectedTool,
  type Tool,
} from "../../state/edits";
import { selectPoint, selectSpot } from "../../state/selection";
import { isPartVisible, setting, settings } from "../../state/settings";
import { isApplicable } from "../../utils/schema";

/** In CSS pixels on the map's canvas. */
export type CanvasPosition = [number, number];
/** Called with each later position of a drag. */
export type Stroke = (position: CanvasPosition) => void;

export const ERASER_RADIUS = 14;
const PAINT_SPACING = 13;

export const isEditable = computed(
  () => isApplicable("edits", settings.value) && isPartVisible("tools"),
);
export const activeTool = computed((): Tool => (isEditable.value ? selectedTool.value : "pick"));

export interface HitTestContext {
  header: RunHeader;
  frame: Frame;
  /** The greatest distance from a point that hits it, in CSS pixels. */
  hitRadius: number;
}

/** Applies `tool` at `position`. Returns the handler of later positions, if the tool drags. */
export function beginStroke(
  tool: Tool,
  position: CanvasPosition,
  context: HitTestContext,
): Stroke | undefined {
  const { header, frame, hitRadius } = context;
  if (tool === "pick") return void selectAtPosition(position, context);
  if (tool === "add")
    return void addPoint(...toDataCoordinates(position, frame), brushClass.peek());
  if (tool === "move") {
    const i = findNearestPoint(header.train, position, frame, hitRadius);
    if (i === undefined) return undefined;
    const [id, label] = [header.train.ids[i], header.train.target[i]];
    return (to) => movePoint(id, ...toDataCoordinates(to, frame), label);
  }
  const stroke = tool === "paint" ? createPaintStroke(frame) : createEraseStroke(context, position);
  stroke(position);
  return stroke;
}

function createPaintStroke(frame: Frame): Stroke {
  let previous: CanvasPosition | undefined;
  const sampleJitter = () => (Math.random() - 0.5) * PAINT_SPACING;
  return ([x, y]) => {
    if (previous && Math.hypot(x - previous[0], y - previous[1]) < PAINT_SPACING) return;
    const position: CanvasPosition = previous ? [x + sampleJitter(), y + sampleJitter()] : [x, y];
    addPoint(...toDataCoordinates(position, frame), brushClass.peek());
    previous = [x, y];
  };
}

function createEraseStroke(
  { header, frame, hitRadius }: HitTestContext,
  start: CanvasPosition,
): Stroke {
  let from = start;
  return (to) => {
    // Test the whole segment from the previous position, so that a fast drag skips no point.
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const hitIds = header.train.ids.filter((_, i) => {
      const [x, y] = [frame.x(header.train.x[i]) - from[0], frame.y(header.train.y[i]) - from[1]];
      const fraction = Math.max(0, Math.min(1, (x * dx + y * dy) / (dx * dx + dy * dy || 1)));
      return Math.hypot(x - fraction * dx, y - fraction * dy) <= Math.max(ERASER_RADIUS, hitRadius);
    });
    if (hitIds.length) erasePoints([...hitIds]);
    from = to;
  };
}

function selectAtPosition(
  position: CanvasPosition,
  { header, frame, hitRadius }: HitTestContext,
): void {
  for (const kind of setting.test.peek() ? (["train", "test"] as const) : (["train"] as const)) {
    const i = findNearestPoint(header[kind], position, frame, hitRadius);
    if (i !== undefined) {
      selectPoint({ kind, id: header[kind].ids[i] });
      return;
    }
  }
  selectSpot(toDataCoordinates(position, frame), header);
}

export function findNearestPoint(
  points: MapPoints,
  [x, y]: CanvasPosition,
  frame: Frame,
  hitRadius: number,
) {
  let [nearestIndex, minDistance]: [number | undefined, number] = [undefined, hitRadius];
  for (let i = 0; i < points.ids.length; i++) {
    const distance = Math.hypot(frame.x(points.x[i]) - x, frame.y(points.y[i]) - y);
    if (distance <= minDistance) [nearestIndex, minDistance] = [i, distance];
  }
  return nearestIndex;
}

export const isInsideFrame = (
  [x, y]: CanvasPosition,
  { left, top, width, height }: Frame,
): boolean => x >= left && x <= left + width && y >= top && y <= top + height;

/** The data's coordinates at a canvas position, clamped to the frame. */
export function toDataCoordinates([x, y]: CanvasPosition, frame: Frame): [number, number] {
  return [frame.x.copy().clamp(true).invert(x), frame.y.copy().clamp(true).invert(y)];
}
