/** The whole tree as a picture. */

import { layOutLegend } from "../../canvas/legend";
import type { Theme } from "../../canvas/palette";
import type { TreeDiagramData } from "../../generated/rpc";
import { createNodeColourScale } from "./colours";
import { drawTree } from "./drawTree";
import { listLegendItems } from "./Legend";
import { layOutTree } from "./layout";
import { createViewport } from "./viewport";

/** Browsers leave a larger canvas blank; the area is the limit on iOS. */
const MAX_SIDE_PX = 16_000;
const MAX_AREA_PX = 16_000_000;
const MAX_PIXEL_RATIO = 3;
const MIN_WIDTH = 640;
const MAX_STRETCHED_WIDTH = 4000;
const PADDING = 12;
const LEGEND_HEIGHT = 44;

/** Lays out the picture. A tree that exceeds a canvas's limits is drawn at a smaller scale. */
export function layOutPicture(tree: TreeDiagramData) {
  // Spreading the cards out gives long names room.
  const minWidth = Math.min(MAX_STRETCHED_WIDTH, 1.5 * layOutTree(tree, () => true).width);
  const layout = layOutTree(tree, () => true, Math.max(MIN_WIDTH, minWidth));
  const width = Math.floor(Math.min(layout.width + 2 * PADDING + 1, MAX_SIDE_PX));
  const extraHeight = PADDING + LEGEND_HEIGHT;
  const height = Math.floor(
    Math.min(layout.height + extraHeight, MAX_SIDE_PX, MAX_AREA_PX / width),
  );
  const ratio = Math.min(
    MAX_PIXEL_RATIO,
    MAX_SIDE_PX / Math.max(width, height),
    Math.sqrt(MAX_AREA_PX / (width * height)),
  );
  const treeSize = { width: width - 2 * PADDING, height: height - extraHeight };
  const viewport = createViewport(layout, treeSize, { k: 0, x: 0, y: 0 });
  return { layout, viewport, width, height, ratio };
}

export function drawPicture(tree: TreeDiagramData, theme: Theme): HTMLCanvasElement {
  const { layout, viewport, width, height, ratio } = layOutPicture(tree);
  const pixelSize = { width: Math.floor(width * ratio), height: Math.floor(height * ratio) };
  const canvas = Object.assign(document.createElement("canvas"), pixelSize);
  const ctx = canvas.getContext("2d") as CanvasRenderingContext2D;
  const surface = { ctx, width, height, ratio, theme };
  ctx.scale(ratio, ratio);
  Object.assign(ctx, { fillStyle: theme.paper }).fillRect(0, 0, width, height);
  ctx.translate(PADDING, PADDING);
  drawTree(surface, { tree, layout, viewport, getColour: createNodeColourScale(tree) });

  const entries = listLegendItems(tree, theme).map(({ text, colour }) => {
    const swatch = (x: number, y: number) =>
      Object.assign(ctx, { fillStyle: colour }).fillRect(x - 5, y - 5, 10, 10);
    return { text, swatch: colour ? swatch : undefined };
  });
  layOutLegend(surface, entries, width - 2 * PADDING).draw(0, height - PADDING - LEGEND_HEIGHT + 4);
  return canvas;
}
