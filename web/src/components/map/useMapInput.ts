/** Turns pointer and keyboard events on the map into strokes of the chosen tool. */

import { useSignal } from "@preact/signals";
import type { RefObject, TargetedFocusEvent, TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import type { Frame } from "../../canvas/axes";
import type { RunHeader } from "../../rpc/snapshots";
import { beginGesture, endGesture } from "../../state/settings";
import { getPointerPosition } from "../common/Canvas";
import { pointerInterceptor } from "./overlays";
import {
  activeTool,
  beginStroke,
  type CanvasPosition,
  findNearestPoint,
  isInsideFrame,
  type Stroke,
} from "./strokes";

const HIT_RADIUS_PX = { mouse: 8, touch: 20, keyboard: 14 };
/** A press that moves further than this is a drag, not a tap. */
const DRAG_THRESHOLD_PX = 5;
const KEY_STEPS: Record<string, CanvasPosition> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const CURSOR_GRID_SIZE = 40;

export function useMapInput(header: RunHeader, frameRef: RefObject<Frame | undefined>) {
  /** Where the keyboard's cursor is, in steps from the top left. */
  const cursor = useSignal<CanvasPosition | undefined>(undefined);
  const gesture = useRef<{ tap?: CanvasPosition; stroke?: Stroke }>({});
  const getFrame = () => frameRef.current as Frame;

  const toCanvasPosition = ([i, j]: CanvasPosition): CanvasPosition => {
    const { left, top, width, height } = getFrame();
    return [left + (width * i) / CURSOR_GRID_SIZE, top + (height * j) / CURSOR_GRID_SIZE];
  };
  const createHitTestContext = ({ pointerType }: PointerEvent) => ({
    header,
    frame: getFrame(),
    hitRadius: pointerType === "touch" ? HIT_RADIUS_PX.touch : HIT_RADIUS_PX.mouse,
  });
  const finishGesture = () => {
    gesture.current = {};
    endGesture();
  };

  const handlers = {
    onPointerDown(event: TargetedPointerEvent<HTMLCanvasElement>) {
      const position = getPointerPosition(event);
      cursor.value = undefined;
      if (event.button !== 0 || !event.isPrimary || !isInsideFrame(position, getFrame())) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const tool = activeTool.peek();
      const interceptedStroke = pointerInterceptor.current?.(
        position,
        createHitTestContext(event),
        event.pointerType,
      );
      if (interceptedStroke) gesture.current = { stroke: interceptedStroke };
      // These two wait for the release, since a touch may be the start of a scroll.
      else if (tool === "add" || tool === "pick") gesture.current = { tap: position };
      else {
        beginGesture();
        gesture.current = { stroke: beginStroke(tool, position, createHitTestContext(event)) };
      }
    },
    // Follows the pointer's press. Otherwise the browser would take over the drag to scroll.
    onTouchStart(event: TouchEvent) {
      if (gesture.current.stroke) event.preventDefault();
    },
    onPointerMove(event: TargetedPointerEvent<HTMLCanvasElement>) {
      const position = getPointerPosition(event);
      const { tap } = gesture.current;
      if (tap && Math.hypot(position[0] - tap[0], position[1] - tap[1]) > DRAG_THRESHOLD_PX) {
        gesture.current = {};
        if (activeTool.peek() === "add" && event.pointerType !== "touch") {
          // A mouse needs no change of tool: it drags a point if it began on one, or else paints.
          const isOnPoint =
            findNearestPoint(header.train, tap, getFrame(), HIT_RADIUS_PX.mouse) !== undefined;
          beginGesture();
          gesture.current.stroke = beginStroke(
            isOnPoint ? "move" : "paint",
            tap,
            createHitTestContext(event),
          );
        }
      }
      if (event.isPrimary && !cursor.peek()) gesture.current.stroke?.(position);
    },
    onPointerUp(event: PointerEvent) {
      const { tap } = gesture.current;
      if (tap) beginStroke(activeTool.peek(), tap, createHitTestContext(event));
      finishGesture();
    },
    onPointerCancel: finishGesture,
    onFocus({ currentTarget }: TargetedFocusEvent<HTMLCanvasElement>) {
      if (currentTarget.matches(":focus-visible"))
        cursor.value = [CURSOR_GRID_SIZE / 2, CURSOR_GRID_SIZE / 2];
    },
    onBlur() {
      cursor.value = undefined;
      finishGesture();
    },
    onKeyDown(event: KeyboardEvent) {
      const gridPosition = cursor.peek();
      const step = KEY_STEPS[event.key];
      if (!gridPosition || (!step && event.key !== "Enter")) return;
      event.preventDefault();
      if (step) {
        const stepCount = event.shiftKey ? 5 : 1;
        const next = gridPosition.map((v, k) =>
          Math.max(0, Math.min(v + stepCount * step[k], CURSOR_GRID_SIZE)),
        );
        cursor.value = next as CanvasPosition;
        gesture.current.stroke?.(toCanvasPosition(next as CanvasPosition));
      } else if (gesture.current.stroke) finishGesture();
      else {
        beginGesture();
        const context = { header, frame: getFrame(), hitRadius: HIT_RADIUS_PX.keyboard };
        gesture.current = {
          stroke: beginStroke(activeTool.peek(), toCanvasPosition(gridPosition), context),
        };
        if (!gesture.current.stroke) finishGesture();
      }
    },
  };

  const gridPosition = cursor.value;
  return {
    handlers,
    getCursorPosition: () => gridPosition && toCanvasPosition(gridPosition),
    hasCursor: Boolean(gridPosition),
  };
}
