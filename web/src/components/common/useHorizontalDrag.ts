/** Distinguishes a tap or a horizontal drag from a touch that scrolls the page. */

import { useRef } from "preact/hooks";

/** At least the distance at which a browser decides whether a touch scrolls (Chromium: 15 px). */
const DIRECTION_THRESHOLD_PX = 16;

/** A touch is "pending" until its direction is known. A mouse is "dragging" from the press on. */
export type DragPhase = "idle" | "pending" | "dragging" | "scrolling";

/**
 * Returns pointer handlers for an element with `touch-action: pan-y`, and the current phase.
 * `onDrag` is called for a tap and for each step of a drag, and never during a scroll.
 */
export function useHorizontalDrag(onDrag: (event: PointerEvent) => void) {
  const gesture = useRef({ phase: "idle" as DragPhase, startX: 0, startY: 0 }).current;
  const resetPhase = () => {
    gesture.phase = "idle";
  };
  const handlers = {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0 || !event.isPrimary) return;
      const phase = event.pointerType === "mouse" ? "dragging" : "pending";
      Object.assign(gesture, { phase, startX: event.clientX, startY: event.clientY });
      if (phase === "dragging") onDrag(event);
    },
    onPointerMove(event: PointerEvent) {
      if (!event.isPrimary) return;
      const dx = Math.abs(event.clientX - gesture.startX);
      const dy = Math.abs(event.clientY - gesture.startY);
      if (gesture.phase === "pending" && Math.max(dx, dy) >= DIRECTION_THRESHOLD_PX) {
        gesture.phase = dx > dy ? "dragging" : "scrolling";
      }
      if (gesture.phase === "dragging") onDrag(event);
    },
    onPointerUp(event: PointerEvent) {
      if (gesture.phase === "pending" || gesture.phase === "dragging") onDrag(event);
      resetPhase();
    },
    // Touch events outlast the cancelled pointer, so the scroll ends only with the touch.
    onPointerCancel({ pointerType }: PointerEvent) {
      gesture.phase = pointerType === "touch" ? "scrolling" : "idle";
    },
    onTouchEnd: resetPhase,
    onTouchCancel: resetPhase,
  };
  return { handlers, getPhase: () => gesture.phase };
}
