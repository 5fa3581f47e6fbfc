/** Pointer input on the map: a stroke draws a split, a drag moves one, and a tap selects. */

import type { RefObject, TargetedPointerEvent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Frame } from "../../canvas/axes";
import { getPointerPosition } from "../../components/common/Canvas";
import {
  type CanvasPosition,
  isInsideFrame,
  toDataCoordinates,
} from "../../components/map/strokes";
import { beginGesture, endGesture } from "../../state/settings";
import { hoveredNodePath, selectNode } from "../../state/treeNode";
import { setSplit } from "./actions";
import { flushUpdates, queueUpdate } from "./frameQueue";
import {
  type AxisIndex,
  containsValue,
  findLeafPath,
  getAxis,
  type MapAxes,
  type SplitLine,
  type TreeLayout,
} from "./layout";
import { splits } from "./state";
import { roundThreshold } from "./thresholds";

const HIT_RADIUS_PX = { mouse: 7, touch: 16 };
/** A stroke's direction is decided once it is this long. A line starts to move sooner. */
const DRAG_THRESHOLD_PX = { stroke: 12, line: 3 };

type CanvasPointerEvent = TargetedPointerEvent<HTMLCanvasElement>;

interface Press {
  start: CanvasPosition;
  line?: SplitLine;
  /** The split that follows the pointer, once the press has become a drag. */
  target?: { path: string; axis: AxisIndex };
}

function clearHover(): void {
  hoveredNodePath.value = undefined;
}

export function useSplitInput(
  axes: MapAxes,
  layout: TreeLayout,
  frameRef: RefObject<Frame | undefined>,
) {
  const press = useRef<Press | undefined>(undefined);
  const getFrame = () => frameRef.current as Frame;
  const finishPress = () => {
    flushUpdates();
    if (press.current?.target) endGesture();
    press.current = undefined;
  };
  useLayoutEffect(() => finishPress, []);
  useLayoutEffect(() => clearHover, []);

  function findLine(event: CanvasPointerEvent): SplitLine | undefined {
    const [position, frame] = [getPointerPosition(event), getFrame()];
    const coordinates = toDataCoordinates(position, frame);
    const getDistance = ({ axis, position: value }: SplitLine) =>
      Math.abs((axis ? frame.y : frame.x)(value) - position[axis]);
    const hitRadius = event.pointerType === "touch" ? HIT_RADIUS_PX.touch : HIT_RADIUS_PX.mouse;
    return layout.lines
      .filter((line) => containsValue(line.spans, coordinates[1 - line.axis]))
      .filter((line) => getDistance(line) <= hitRadius)
      .sort((a, b) => getDistance(a) - getDistance(b))[0];
  }

  const findNodePath = (position: CanvasPosition, line?: SplitLine) =>
    line?.path ?? findLeafPath(layout, toDataCoordinates(position, getFrame()));

  function findDragTarget({ start, line }: Press, position: CanvasPosition): Press["target"] {
    const [dx, dy] = [position[0] - start[0], position[1] - start[1]];
    const length = Math.hypot(dx, dy);
    if (line?.isDraggable) return length > DRAG_THRESHOLD_PX.line ? line : undefined;
    if (length < DRAG_THRESHOLD_PX.stroke || !isInsideFrame(position, getFrame())) return undefined;
    const path = findNodePath(position);
    // A horizontal stroke is a threshold on y, if the map has a feature there.
    const axis = Math.abs(dx) > Math.abs(dy) && axes.axisFeatures.length > 1 ? 1 : 0;
    return path === undefined ? undefined : { path, axis };
  }

  function moveSplit(path: string, axisIndex: AxisIndex, position: CanvasPosition): void {
    const intervals = layout.regions.get(path)?.[axisIndex];
    if (!intervals?.length) return;
    const axis = getAxis(axes, axisIndex);
    // On a categorical axis, each side keeps at least one category.
    const margin = axis.categories ? 1 : 0;
    const [low, high] = [intervals[0][0] + margin, intervals[intervals.length - 1][1] - margin];
    const coordinate = toDataCoordinates(position, getFrame())[axisIndex];
    const clampValue = (value: number) => Math.max(low, Math.min(value, high));
    const condition = axis.codes
      ? {
          categories: axis.codes
            .slice(0, Math.round(clampValue(coordinate) + 0.5))
            .sort((a, b) => a - b),
        }
      : { threshold: clampValue(roundThreshold(coordinate, axis)) };
    const missingSide = splits.peek().get(path)?.missingSide;
    setSplit(path, { feature: axes.axisFeatures[axisIndex], ...condition, missingSide });
  }

  return {
    onPointerDown(event: CanvasPointerEvent) {
      if (event.button !== 0 || !event.isPrimary) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      press.current = { start: getPointerPosition(event), line: findLine(event) };
    },
    onPointerMove(event: CanvasPointerEvent) {
      if (!event.isPrimary || !frameRef.current) return;
      const [current, position] = [press.current, getPointerPosition(event)];
      if (current && !current.target) {
        current.target = findDragTarget(current, position);
        if (current.target) beginGesture();
      }
      const target = current?.target;
      if (target) queueUpdate("drag", () => moveSplit(target.path, target.axis, position));
      const hoveredLine = current ? undefined : findLine(event);
      const isHovering = !current && isInsideFrame(position, getFrame());
      hoveredNodePath.value = isHovering ? findNodePath(position, hoveredLine) : undefined;
      const active = target ?? (hoveredLine?.isDraggable ? hoveredLine : undefined);
      event.currentTarget.style.cursor = active ? ["ew-resize", "ns-resize"][active.axis] : "";
    },
    onPointerUp(event: CanvasPointerEvent) {
      if (!event.isPrimary) return;
      const current = press.current;
      if (current && !current.target && isInsideFrame(current.start, getFrame())) {
        selectNode(findNodePath(current.start, current.line) ?? "");
      }
      finishPress();
    },
    onPointerCancel: finishPress,
    onPointerLeave: clearHover,
  };
}
