/** The part of a layout that is on screen. */

import type { Box } from "../../canvas/axes";
import {
  type Card,
  LEAF_HEIGHT,
  MARGIN,
  ROW_HEIGHT,
  SPLIT_HEIGHT,
  type TreeLayout,
} from "./layout";

/** Below this scale a node is a block of its colour, which leaves room for branches and labels. */
export const MIN_CARD_SCALE = 0.3;
const MAX_BLOCK_SIZE = 11;

export interface Size {
  width: number;
  height: number;
}

/** The scale `k` and the translation, as d3-zoom names them. */
export interface Transform {
  k: number;
  x: number;
  y: number;
}

export interface Viewport extends Transform {
  /** A large tree is far wider than high, so its rows stop closing up once all are in view. */
  rowScale: number;
}

const getRowScale = (layout: TreeLayout, size: Size, k: number) =>
  Math.max(k, Math.min(1, size.height / layout.height));

/** The scale at which the whole layout is in view. */
export const getFitScale = (layout: TreeLayout, size: Size): number =>
  Math.min(1, size.width / layout.width, size.height / layout.height);

/** The nearest viewport to `transform` that does not pan past the layout's edges. */
export function createViewport(layout: TreeLayout, size: Size, transform: Transform): Viewport {
  const k = Math.max(transform.k, getFitScale(layout, size));
  const rowScale = getRowScale(layout, size, k);
  const [spareX, spareY] = [size.width - k * layout.width, size.height - rowScale * layout.height];
  return {
    k,
    x: spareX > 0 ? spareX / 2 : Math.max(spareX, Math.min(0, transform.x)),
    y: Math.min(0, Math.max(spareY, transform.y)),
    rowScale,
  };
}

/** The transform at scale `k` that leaves the screen position (x, y) where it is. */
export function zoomAbout(
  layout: TreeLayout,
  size: Size,
  viewport: Viewport,
  k: number,
  [x, y]: number[],
): Transform {
  return {
    k,
    x: x - ((x - viewport.x) * k) / viewport.k,
    y: y - ((y - viewport.y) * getRowScale(layout, size, k)) / viewport.rowScale,
  };
}

/** A card's box on screen. It stays visible at any scale. */
export function getCardBox({ k, x, y, rowScale }: Viewport, card: Card): Box {
  const blockSize = Math.min(MAX_BLOCK_SIZE, 0.42 * ROW_HEIGHT * rowScale);
  const isBlock = k < MIN_CARD_SCALE;
  const width = isBlock ? Math.max(1.5, Math.min(blockSize, k * card.spacing)) : k * card.width;
  return {
    left: x + k * card.x - width / 2,
    top: y + rowScale * (MARGIN + card.path.length * ROW_HEIGHT),
    width,
    height: isBlock ? blockSize : k * (card.isExpanded ? SPLIT_HEIGHT : LEAF_HEIGHT),
  };
}

/** The card nearest to (x, y) on screen, if it is within `maxDistance`. */
export function findCardAt(
  layout: TreeLayout,
  viewport: Viewport,
  [x, y]: number[],
  maxDistance: number,
): Card | undefined {
  let [nearest, nearestDistance] = [undefined as Card | undefined, maxDistance];
  for (const card of layout.cards.values()) {
    const { left, top, width, height } = getCardBox(viewport, card);
    const dx = Math.max(0, left - x, x - left - width);
    const dy = Math.max(0, top - y, y - top - height);
    if (dx + dy < nearestDistance) [nearest, nearestDistance] = [card, dx + dy];
  }
  return nearest;
}

/** Pans as little as possible to show all of `cards`. If they do not fit, the last one wins. */
export function revealCards(viewport: Viewport, size: Size, cards: Card[]): Viewport {
  const panned = { ...viewport };
  for (const card of cards) {
    const { left, top, width, height } = getCardBox(panned, card);
    panned.x += Math.max(MARGIN - left, Math.min(0, size.width - MARGIN - left - width));
    panned.y += Math.max(MARGIN - top, Math.min(0, size.height - MARGIN - top - height));
  }
  return panned;
}
