/** Draws the part of a tree that is in view, with less detail at smaller scales. */

import { type Box, type Surface, setTextStyle } from "../../canvas/axes";
import type { TreeDiagramData } from "../../generated/rpc";
import type { NodeColourScale } from "./colours";
import { getCondition } from "./describe";
import { CARD_RADIUS, drawCard, getMinTextScale, MIN_TEXT_SCALE } from "./drawCard";
import { type Card, ROW_HEIGHT, type TreeLayout } from "./layout";
import { getCardBox, MIN_CARD_SCALE, type Viewport } from "./viewport";

/** Of the nodes or branches in a row that are closer than this, only the first is drawn. */
const MIN_SPACING_PX = 1.5;
const MAX_BRANCH_WIDTH = 16;
const BRANCH_OPACITY = 0.42;
export const TOGGLE_RADIUS = 6;

export interface TreeScene {
  tree: TreeDiagramData;
  layout: TreeLayout;
  viewport: Viewport;
  getColour: NodeColourScale;
  opacity?: Float32Array;
  isPruned?: Uint8Array;
  selected?: Card;
  hovered?: Card;
  /** Whether splits show the button that collapses or expands them. */
  hasToggles?: boolean;
}

export function drawTree(surface: Surface, scene: TreeScene): void {
  const { ctx, theme } = surface;
  const { layout, viewport, selected, hovered } = scene;
  const rowHeight = ROW_HEIGHT * viewport.rowScale;
  const rows = layout.rows.filter(([card]) => {
    const { top } = getCardBox(viewport, card);
    return top > -rowHeight && top < surface.height + rowHeight;
  });
  const markedCards = [
    { card: selected, colour: theme.accent },
    { card: hovered, colour: theme.ink },
  ];

  ctx.strokeStyle = ctx.fillStyle = theme.muted;
  for (const row of rows) drawBranches(surface, scene, row, BRANCH_OPACITY);
  for (const { card, colour } of markedCards) {
    ctx.strokeStyle = ctx.fillStyle = colour;
    for (let child = card; child; child = child.parent)
      drawBranches(surface, scene, [child], 0.85, 2);
  }
  for (const row of rows) drawNodes(surface, scene, row);
  ctx.globalAlpha = 1;
  if (viewport.k < MIN_CARD_SCALE) for (const row of rows) drawOverviewLabels(surface, scene, row);
  for (const { card, colour } of markedCards) {
    if (!card) continue;
    const { left, top, width, height } = getCardBox(viewport, card);
    ctx.beginPath();
    ctx.roundRect(left - 1, top - 1, width + 2, height + 2, CARD_RADIUS * viewport.k + 1);
    Object.assign(ctx, { strokeStyle: colour, lineWidth: 2 }).stroke();
  }
  if (scene.hasToggles && viewport.k >= MIN_TEXT_SCALE)
    for (const row of rows) drawToggles(surface, scene, row);
  ctx.globalAlpha = 1;
}

const isInView = ({ width }: Surface, box: Box) => box.left < width && box.left + box.width > 0;

/** Draws the branch above each of `cards`, whose width is proportional to its row count. */
function drawBranches(
  { ctx, width }: Surface,
  { tree, viewport, opacity }: TreeScene,
  cards: Card[],
  baseOpacity: number,
  minWidth = 1,
): void {
  const widthPerRow = (MAX_BRANCH_WIDTH * Math.max(0.5, viewport.k)) / tree.count[0];
  let previous = { start: Number.NaN, end: Number.NaN };
  for (const card of cards) {
    if (!card.parent) continue;
    const lineWidth = Math.max(minWidth, widthPerRow * tree.count[card.node]);
    // Siblings leave side by side, so that together they are as wide as their parent's branch.
    const siblingWidth = widthPerRow * (tree.count[card.parent.node] - tree.count[card.node]);
    const offset = (card.node === tree.left[card.parent.node] ? -0.5 : 0.5) * siblingWidth;
    const start = viewport.x + viewport.k * card.parent.x + offset;
    const end = viewport.x + viewport.k * card.x;
    if (Math.max(start, end) < -lineWidth || Math.min(start, end) > width + lineWidth) continue;
    if (start - previous.start < MIN_SPACING_PX && end - previous.end < MIN_SPACING_PX) continue;
    previous = { start, end };

    const parentBox = getCardBox(viewport, card.parent);
    const [top, bottom] = [parentBox.top + parentBox.height, getCardBox(viewport, card).top];
    ctx.globalAlpha = baseOpacity * (opacity?.[card.node] ?? 1);
    // A rectangle is several times faster to draw than a path.
    if (Math.abs(end - start) < MIN_SPACING_PX) {
      ctx.fillRect((start + end - lineWidth) / 2, top, lineWidth, bottom - top);
      continue;
    }
    ctx.lineWidth = lineWidth;
    ctx.beginPath();
    ctx.moveTo(start, top);
    if (Math.abs(end - start) < 4) ctx.lineTo(end, bottom);
    else ctx.bezierCurveTo(start, (top + bottom) / 2, end, (top + bottom) / 2, end, bottom);
    ctx.stroke();
  }
}

function drawNodes(surface: Surface, scene: TreeScene, cards: Card[]): void {
  const { ctx, theme } = surface;
  const { tree, viewport, opacity, isPruned, getColour } = scene;
  let previousLeft = Number.NaN;
  for (const card of cards) {
    const box = getCardBox(viewport, card);
    if (!isInView(surface, box) || box.left - previousLeft < MIN_SPACING_PX) continue;
    previousLeft = box.left;
    ctx.globalAlpha = opacity?.[card.node] ?? 1;
    const colour = getColour(card.node);
    if (viewport.k < MIN_CARD_SCALE) {
      // The outline separates the ends of a colour ramp from either theme's background.
      if (box.width > 5) {
        ctx.fillStyle = theme.muted;
        ctx.fillRect(box.left - 0.5, box.top - 0.5, box.width + 1, box.height + 1);
      }
      ctx.fillStyle = colour;
      ctx.fillRect(box.left, box.top, box.width, box.height);
      continue;
    }
    ctx.save();
    ctx.translate(box.left, box.top);
    ctx.scale(viewport.k, viewport.k);
    const style = { colour, zoom: viewport.k, isPruned: Boolean(isPruned?.[card.node]) };
    drawCard(surface, tree, card, style);
    ctx.restore();
    if (card.path.length === 1 && viewport.k >= getMinTextScale(surface))
      drawAnswer(surface, card, box);
  }
}

function drawAnswer(surface: Surface, { path }: Card, box: Box): void {
  const isYes = path === "L";
  setTextStyle(surface, isYes ? "right" : "left");
  const x = box.left + box.width / 2 + (isYes ? -14 : 14);
  surface.ctx.fillText(isYes ? "yes" : "no", x, box.top - 8);
}

/** Names the splits that have room, which keeps an overview of a large tree readable. */
function drawOverviewLabels(surface: Surface, scene: TreeScene, cards: Card[]): void {
  const { ctx, theme } = surface;
  const { tree, viewport, opacity, isPruned } = scene;
  if (ROW_HEIGHT * viewport.rowScale < 13) return;
  setTextStyle(surface, "left", theme.ink, 500);
  Object.assign(ctx, { strokeStyle: theme.paper, lineWidth: 3, lineJoin: "round" });
  for (const [i, card] of cards.entries()) {
    const box = getCardBox(viewport, card);
    const x = box.left + box.width + 4;
    const end = cards[i + 1] ? getCardBox(viewport, cards[i + 1]).left : surface.width;
    const maxWidth = Math.min(end, surface.width) - x - 4;
    if (maxWidth < 30 || x < 0 || !card.isExpanded || isPruned?.[card.node]) continue;
    const labels = [getCondition(tree, card.node), tree.features[tree.feature[card.node]].name];
    const text = labels.find((label) => ctx.measureText(label).width <= maxWidth);
    if (!text) continue;
    ctx.globalAlpha = opacity?.[card.node] ?? 1;
    ctx.strokeText(text, x, box.top + box.height / 2);
    ctx.fillText(text, x, box.top + box.height / 2);
  }
  ctx.globalAlpha = 1;
}

/** The centre of a split's collapse button, on screen. */
export function getTogglePosition(viewport: Viewport, card: Card): [number, number] {
  const { left, top, width, height } = getCardBox(viewport, card);
  return [left + width / 2, top + height + (card.isExpanded ? 2 : -2)];
}

function drawToggles(surface: Surface, scene: TreeScene, cards: Card[]): void {
  const { ctx, theme } = surface;
  for (const card of cards) {
    const [x, y] = getTogglePosition(scene.viewport, card);
    if (scene.tree.left[card.node] < 0 || x < 0 || x > surface.width) continue;
    ctx.globalAlpha = scene.opacity?.[card.node] ?? 1;
    ctx.beginPath();
    ctx.arc(x, y, TOGGLE_RADIUS - 1, 0, 2 * Math.PI);
    Object.assign(ctx, { fillStyle: theme.paper, strokeStyle: theme.muted, lineWidth: 0.7 });
    ctx.fill();
    ctx.stroke();
    ctx.fillStyle = theme.ink;
    ctx.fillRect(x - 3, y - 0.5, 6, 1);
    if (!card.isExpanded) ctx.fillRect(x - 0.5, y - 3, 1, 6);
  }
}
