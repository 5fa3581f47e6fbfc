/** Lets a panel draw on the map while it is open. */

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { Frame, Surface } from "../../canvas/axes";
import { MAP_INK, MAP_PAPER } from "../../canvas/palette";
import type { Threshold } from "../../canvas/shading";
import type { CanvasPosition, HitTestContext, Stroke } from "./strokes";

export type Overlay = (surface: Surface, frame: Frame) => void;

/** Receives each press on the map before the active tool. Returning a stroke captures it. */
export const pointerInterceptor: {
  current?: (
    position: CanvasPosition,
    context: HitTestContext,
    pointerType: string,
  ) => Stroke | undefined;
} = {};

export const overlays = signal<Overlay[]>([]);

/** The decision threshold at which the map draws its boundary, while a panel sets one. */
export const mapThreshold = signal<Threshold | undefined>(undefined);

/** Draws over the map, clipped to it, until the component unmounts or `dependencies` change. */
export function useOverlay(overlay: Overlay, dependencies: unknown[]): void {
  useLayoutEffect(() => {
    overlays.value = [...overlays.peek(), overlay];
    return () => {
      overlays.value = overlays.peek().filter((other) => other !== overlay);
    };
  }, dependencies);
}

/** Strokes the current path dark with a white outline, for contrast on any part of the map. */
export function strokeOnMap(ctx: CanvasRenderingContext2D, width = 2): void {
  ctx.strokeStyle = MAP_PAPER;
  ctx.lineWidth = width + 2.5;
  ctx.stroke();
  ctx.strokeStyle = MAP_INK;
  ctx.lineWidth = width;
  ctx.stroke();
}

export function drawRing(
  ctx: CanvasRenderingContext2D,
  x: number,
  y: number,
  radius: number,
): void {
  ctx.beginPath();
  ctx.arc(x, y, radius, 0, 2 * Math.PI);
  strokeOnMap(ctx);
}
