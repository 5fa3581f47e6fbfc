/** Links a tree diagram to the map, in both directions. */

import { useLayoutEffect, useRef } from "preact/hooks";
import type { Frame } from "../../canvas/axes";
import type { TreeDiagramData } from "../../generated/rpc";
import { canvasScale } from "../../state/layout";
import { hoveredNodePath } from "../../state/treeNode";
import { overlays, strokeOnMap, useOverlay } from "../map/overlays";
import { isInsideFrame, toDataCoordinates } from "../map/strokes";
import { findNode, getNodePath } from "./paths";
import { findLeafAt, getNodeRegion, highlightRegion, traceRegion } from "./regions";

const FADE_OPACITY = 0.55;

interface Options {
  /** A node whose region stays marked. */
  selectedPath?: string;
  isPruned?: Uint8Array;
}

/** Marks the hovered node's region on the map, and makes the leaf under the map's pointer hovered. */
export function useTreeOverlay(
  tree: TreeDiagramData | undefined,
  { selectedPath, isPruned }: Options = {},
): void {
  const maps = useRef(new WeakMap<EventTarget, Frame>());
  const isPointerOnMap = useRef(false);
  // Redraws the map without rendering the calling panel, and all of its charts, again.
  useLayoutEffect(
    () =>
      hoveredNodePath.subscribe(() => {
        overlays.value = [...overlays.peek()];
      }),
    [],
  );

  useOverlay(
    (surface, frame) => {
      maps.current.set(surface.ctx.canvas, frame);
      if (!tree) return;
      const getRegion = (path: string) => getNodeRegion(tree, findNode(tree, path));
      if (selectedPath) highlightRegion(surface, frame, getRegion(selectedPath), FADE_OPACITY);
      const hoveredPath = hoveredNodePath.peek();
      if (hoveredPath === undefined) return;
      const region = getRegion(hoveredPath);
      // Fading the rest would make the map flicker under a moving pointer.
      if (!isPointerOnMap.current) return highlightRegion(surface, frame, region, FADE_OPACITY);
      traceRegion(surface.ctx, frame, region);
      strokeOnMap(surface.ctx, 1);
    },
    [tree, selectedPath],
  );

  useLayoutEffect(() => {
    if (!tree) return;
    function findLeafPath(event: PointerEvent, tree: TreeDiagramData) {
      const frame = maps.current.get(event.target as EventTarget);
      const isDrag = event.type === "pointermove" && event.buttons;
      if (!frame || isDrag || event.type === "pointerout") return undefined;
      const scale = canvasScale.peek();
      const position: [number, number] = [event.offsetX / scale, event.offsetY / scale];
      if (!isInsideFrame(position, frame)) return undefined;
      const [x, y] = toDataCoordinates(position, frame);
      return getNodePath(tree, findLeafAt(tree, x, y, isPruned));
    }
    const updateHoveredLeaf = (event: PointerEvent) => {
      // A tapped leaf stays marked after the finger lifts.
      if (event.type === "pointerout" && event.pointerType === "touch") return;
      const path = findLeafPath(event, tree);
      if (path !== undefined || isPointerOnMap.current) hoveredNodePath.value = path;
      isPointerOnMap.current = path !== undefined;
    };
    const controller = new AbortController();
    for (const type of ["pointerdown", "pointermove", "pointerout"] as const)
      addEventListener(type, updateHoveredLeaf, { capture: true, signal: controller.signal });
    return () => controller.abort();
  }, [tree, isPruned]);

  useLayoutEffect(
    () => () => {
      hoveredNodePath.value = undefined;
    },
    [],
  );
}
