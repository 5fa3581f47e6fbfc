/** One node's card, with its top left corner at the origin and at a scale of 1. */

import { type Surface, setTextStyle, truncateText } from "../../canvas/axes";
import type { TreeDiagramData } from "../../generated/rpc";
import { formatCount, formatPlural } from "../../utils/format";
import { formatPrediction, getCondition } from "./describe";
import { drawSplitAxis, drawSplitPlot, drawTargetPlot } from "./drawDistribution";
import { type Card, LEAF_HEIGHT, SPLIT_HEIGHT } from "./layout";

/** Below this scale a card has only its title, enlarged to stay legible. */
export const MIN_TEXT_SCALE = 0.7;
const TITLE_SCALE = 0.85; // of the usual text, on screen

// A surface with a minimum font size, as in a presentation, never has reduced text.
export const getMinTextScale = ({ minFontSize }: Surface) => (minFontSize ? 1 : MIN_TEXT_SCALE);
const getTitleScale = ({ minFontSize }: Surface) => (minFontSize ? 1 : TITLE_SCALE);
export const CARD_RADIUS = 4;
const PADDING = 4;
const SWATCH_HEIGHT = 7;

interface CardStyle {
  /** The node's colour on the map. */
  colour: string;
  /** The scale at which it is drawn. */
  zoom: number;
  isPruned: boolean;
}

export function drawCard(surface: Surface, tree: TreeDiagramData, card: Card, style: CardStyle) {
  const { ctx, theme } = surface;
  const isLeaf = tree.left[card.node] < 0 || style.isPruned;
  const height = card.isExpanded ? SPLIT_HEIGHT : LEAF_HEIGHT;
  ctx.beginPath();
  ctx.roundRect(0, 0, card.width, height, CARD_RADIUS);
  ctx.fillStyle = theme.paper;
  ctx.fill();
  if (isLeaf) {
    ctx.save();
    ctx.clip();
    ctx.fillStyle = style.colour;
    ctx.fillRect(0, height - SWATCH_HEIGHT, card.width, SWATCH_HEIGHT);
    ctx.restore();
  }
  ctx.setLineDash(isLeaf || card.isExpanded ? [] : [3, 2]);
  ctx.lineWidth = 0.7;
  ctx.strokeStyle = theme.muted;
  ctx.stroke();
  ctx.setLineDash([]);
  if (card.isExpanded && !isLeaf) drawSplitContent(surface, tree, card, style.zoom);
  else drawLeafContent(surface, tree, card, style.zoom, isLeaf);
}

function drawSplitContent(surface: Surface, tree: TreeDiagramData, card: Card, zoom: number) {
  const { ctx, theme } = surface;
  const { node } = card;
  const box = { left: PADDING, top: 31, width: card.width - 2 * PADDING, height: 27 };
  drawSplitPlot(surface, tree, node, box);
  const [name, condition] = [tree.features[tree.feature[node]].name, getCondition(tree, node)];
  if (zoom < getMinTextScale(surface)) return drawTitle(surface, card, [condition, name], zoom);
  drawSplitAxis(surface, tree, node, box, zoom);

  setTextStyle(surface, "center", theme.ink, 600);
  if (ctx.measureText(condition).width <= box.width) {
    drawLine(surface, card, condition, 10, zoom);
    setTextStyle(surface, "center");
    drawLine(surface, card, formatPlural(tree.count[node], "row"), 23, zoom);
  } else {
    drawLine(surface, card, name, 10, zoom);
    setTextStyle(surface, "center", theme.ink);
    drawLine(surface, card, tree.comparisons[node], 23, zoom);
  }
}

function drawLeafContent(
  surface: Surface,
  tree: TreeDiagramData,
  card: Card,
  zoom: number,
  isLeaf: boolean,
) {
  const { theme } = surface;
  const { node } = card;
  const top = zoom < getMinTextScale(surface) ? 30 : 18;
  const box = { left: PADDING, top, width: card.width - 2 * PADDING, height: 11 };
  drawTargetPlot(surface, tree, node, box);
  const title = isLeaf ? formatPrediction(tree, node, card.width < 56 ? 2 : 3) : "more";
  if (zoom < getMinTextScale(surface)) return drawTitle(surface, card, [title], zoom);
  setTextStyle(surface, "center", isLeaf ? theme.ink : theme.muted, isLeaf ? 600 : 400);
  drawLine(surface, card, title, 10, zoom, isLeaf && !tree.predictedClass);
  setTextStyle(surface, "center");
  const count = tree.count[node];
  const rows = card.width < 76 ? formatCount(count) : formatPlural(count, "row");
  drawLine(surface, card, rows, 37.5, zoom, true);
}

/** Draws the first of `titles` that fits, if any does. */
function drawTitle(surface: Surface, card: Card, titles: string[], zoom: number) {
  const { ctx, theme } = surface;
  const scale = getTitleScale(surface) / zoom;
  setTextStyle(surface, "center", theme.ink, 500);
  const title = titles.find((text) => scale * ctx.measureText(text).width < card.width - PADDING);
  if (!title) return;
  ctx.save();
  ctx.translate(card.width / 2, 16);
  ctx.scale(scale, scale);
  ctx.fillText(title, 0, 0);
  ctx.restore();
}

/** Text that is too long first shrinks, as far as `zoom` keeps it legible. A number is never cut. */
function drawLine(
  surface: Surface,
  card: Card,
  text: string,
  y: number,
  zoom: number,
  isNumber = false,
) {
  const { ctx } = surface;
  const maxWidth = card.width - PADDING;
  const minScale = isNumber ? 0 : Math.min(1, getTitleScale(surface) / zoom);
  const scale = Math.min(1, Math.max(minScale, maxWidth / ctx.measureText(text).width));
  ctx.save();
  ctx.translate(card.width / 2, y);
  ctx.scale(scale, scale);
  ctx.fillText(truncateText(ctx, text, maxWidth / scale + 0.01), 0, 0);
  ctx.restore();
}
