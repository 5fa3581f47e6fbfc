/** The selected node on the map: its region and its split. */

import type { Frame, Surface } from "../../../canvas/axes";
import { getDefaultRadius, getMarkerIndex, getMarkers } from "../../../canvas/points";
import { drawSprites } from "../../../canvas/sprites";
import { strokeOnMap, useOverlay } from "../../../components/map/overlays";
import { highlightRegion, traceRegion } from "../../../components/tree-diagram/regions";
import type { NodeGeometry } from "../../../generated/rpc";
import type { RunHeader } from "../../../rpc/snapshots";
import { run } from "../../../state/lab";

const FADE_OPACITY = 0.62;

export function useNodeOverlay(node: NodeGeometry | undefined): void {
  const header = run.value?.header;
  useOverlay((surface, frame) => node && header && drawNode(surface, frame, header, node), [node]);
}

function drawNode(surface: Surface, frame: Frame, header: RunHeader, node: NodeGeometry): void {
  const { ctx } = surface;
  highlightRegion(surface, frame, node.region, FADE_OPACITY);
  if (!node.region.isExact) drawNodeRows(surface, frame, header, node);
  if (node.leftRegion) {
    traceRegion(ctx, frame, node.leftRegion);
    strokeOnMap(ctx);
  }
}

/** Fades the region too, and draws again just the points that reach the node. */
function drawNodeRows(surface: Surface, frame: Frame, header: RunHeader, node: NodeGeometry): void {
  const { ctx, theme } = surface;
  traceRegion(ctx, frame, node.region);
  Object.assign(ctx, { globalAlpha: FADE_OPACITY, fillStyle: theme.paper }).fill();
  ctx.globalAlpha = 1;
  const [inside, radius] = [new Set(node.rowIds), getDefaultRadius(header, frame)];
  const { x, y, target, ids } = header.train;
  drawSprites(surface, frame, (stamps) => {
    const markers = getMarkers(header, theme).map(stamps.createMarkerPainter);
    ids.forEach((id, i) => {
      if (inside.has(id))
        markers[getMarkerIndex(header, target[i])](frame.x(x[i]), frame.y(y[i]), radius);
    });
  });
}
