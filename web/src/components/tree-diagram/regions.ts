/** Nodes' regions on the map. */

import type { Frame, Surface } from "../../canvas/axes";
import type { NodeRegion, TreeDiagramData } from "../../generated/rpc";
import { strokeOnMap } from "../map/overlays";

export function getNodeRegion({ regions }: TreeDiagramData, node: number): NodeRegion {
  return {
    intervals: regions.axes.map(({ offsets, limits }) =>
      limits.subarray(offsets[node], offsets[node + 1]),
    ),
    isExact: Boolean(regions.isExact[node]),
  };
}

/** The leaf of a row at (x, y), in data coordinates, with typical values of the hidden features. */
export function findLeafAt(
  tree: TreeDiagramData,
  x: number,
  y: number,
  isPruned?: Uint8Array,
): number {
  const containsPosition = (node: number) =>
    tree.regions.isOnMap[node] &&
    getNodeRegion(tree, node).intervals.every((limits, axis) => {
      const value = axis ? y : x;
      return limits.some((low, i) => i % 2 === 0 && low < value && value <= limits[i + 1]);
    });
  let node = 0;
  while (tree.left[node] >= 0 && !isPruned?.[node])
    node = tree.left[node] + Number(!containsPosition(tree.left[node]));
  return node;
}

/** Fades all of the map but a region. */
export function highlightRegion(
  { ctx, theme }: Surface,
  frame: Frame,
  region: NodeRegion,
  fadeOpacity: number,
) {
  traceRegion(ctx, frame, region);
  ctx.rect(frame.left, frame.top, frame.width, frame.height);
  ctx.globalAlpha = fadeOpacity;
  ctx.fillStyle = theme.paper;
  ctx.fill("evenodd");
  ctx.globalAlpha = 1;
  traceRegion(ctx, frame, region);
  strokeOnMap(ctx);
}

/** Makes the region's rectangles, cut to the frame, the current path. */
export function traceRegion(ctx: CanvasRenderingContext2D, frame: Frame, region: NodeRegion): void {
  const [x, y] = [frame.x.copy().clamp(true), frame.y.copy().clamp(true)];
  const [xLimits, yLimits = y.domain()] = region.intervals;
  ctx.beginPath();
  for (let i = 0; i < xLimits.length; i += 2) {
    for (let j = 0; j < yLimits.length; j += 2) {
      const [left, top] = [x(xLimits[i]), y(yLimits[j + 1])];
      ctx.rect(left, top, x(xLimits[i + 1]) - left, y(yLimits[j]) - top);
    }
  }
}
