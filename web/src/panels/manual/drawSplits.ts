/** Draws the splits and the selected node over the map. */

import { type Frame, type Surface, setTextStyle, truncateText } from "../../canvas/axes";
import { MAP_INK, MAP_PAPER } from "../../canvas/palette";
import { strokeOnMap } from "../../components/map/overlays";
import { type Interval, listRectangles, type SplitLine, type TreeLayout } from "./layout";

const HANDLE_RADIUS = 7;
const LABEL_PADDING = 6;
const INSET = 3;
const HIGHLIGHT_OPACITY = 0.15;

/** `label` is written beside the selected split's line. */
export function drawSplits(
  surface: Surface,
  frame: Frame,
  layout: TreeLayout,
  selectedPath: string,
  label: string,
): void {
  const { ctx } = surface;
  const selectedLines = layout.lines.filter(({ path }) => path === selectedPath);
  traceLines(ctx, frame, layout.lines);
  strokeOnMap(ctx, 1.25);
  if (selectedPath) {
    traceNode(ctx, frame, layout, selectedPath);
    ctx.setLineDash([6, 6]);
    strokeOnMap(ctx, 1.5);
    ctx.setLineDash([]);
  }
  traceLines(ctx, frame, selectedLines);
  strokeOnMap(ctx, 3);

  const [line] = selectedLines;
  if (!line?.spans.length) return;
  const [start, end] = getEndpoints(frame, line, line.spans[0]);
  if (line.isDraggable) {
    ctx.beginPath();
    ctx.arc((start[0] + end[0]) / 2, (start[1] + end[1]) / 2, HANDLE_RADIUS, 0, 2 * Math.PI);
    ctx.fillStyle = MAP_PAPER;
    ctx.fill();
    strokeOnMap(ctx, 2.5);
  }
  if (label) drawLabel(surface, frame, label, end);
}

/** Lightens the node at `path`. */
export function highlightNode({ ctx }: Surface, frame: Frame, layout: TreeLayout, path: string) {
  traceNode(ctx, frame, layout, path);
  ctx.globalAlpha = HIGHLIGHT_OPACITY;
  ctx.fillStyle = MAP_PAPER;
  ctx.fill();
  ctx.globalAlpha = 1;
  strokeOnMap(ctx, 0.75);
}

/** Makes the node's rectangles the current path, inset so that they do not cover the splits. */
function traceNode(ctx: CanvasRenderingContext2D, frame: Frame, layout: TreeLayout, path: string) {
  ctx.beginPath();
  for (const [x, y] of listRectangles(layout.regions.get(path) ?? [[], []])) {
    const [left, top] = [frame.x(x[0]) + INSET, frame.y(y[1]) + INSET];
    const [width, height] = [frame.x(x[1]) - INSET - left, frame.y(y[0]) - INSET - top];
    if (width > 0 && height > 0) ctx.rect(left, top, width, height);
  }
}

function getEndpoints(frame: Frame, { axis, position }: SplitLine, span: Interval): number[][] {
  return span.map((value) =>
    axis ? [frame.x(value), frame.y(position)] : [frame.x(position), frame.y(value)],
  );
}

function traceLines(ctx: CanvasRenderingContext2D, frame: Frame, lines: SplitLine[]): void {
  ctx.beginPath();
  for (const line of lines) {
    for (const span of line.spans) {
      const [start, end] = getEndpoints(frame, line, span);
      ctx.moveTo(start[0], start[1]);
      ctx.lineTo(end[0], end[1]);
    }
  }
}

/** Draws `label` centred below (x, y), and moved as needed to stay inside the frame. */
function drawLabel(surface: Surface, frame: Frame, label: string, [x, y]: number[]): void {
  const { ctx } = surface;
  setTextStyle(surface, "left", MAP_INK, 600);
  const text = truncateText(ctx, label, frame.width - 4 * LABEL_PADDING);
  const metrics = ctx.measureText(text);
  const width = metrics.width + 2 * LABEL_PADDING;
  const height = metrics.fontBoundingBoxAscent + metrics.fontBoundingBoxDescent + LABEL_PADDING;
  const clampStart = (start: number, size: number, min: number, extent: number) =>
    Math.max(min + LABEL_PADDING, Math.min(start, min + extent - size - LABEL_PADDING));
  const left = clampStart(x - width / 2, width, frame.left, frame.width);
  const top = clampStart(y + LABEL_PADDING, height, frame.top, frame.height);
  ctx.beginPath();
  ctx.roundRect(left, top, width, height, LABEL_PADDING);
  ctx.fill();
  ctx.fillStyle = MAP_PAPER;
  ctx.fillText(text, left + LABEL_PADDING, top + height / 2);
}
