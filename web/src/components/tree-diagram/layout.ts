/** Where each visible node goes. Lengths are CSS pixels at a scale of 1. */

import { tree as createTidyLayout, hierarchy } from "d3-hierarchy";
import { getTreeDepth, type Topology } from "./paths";

export const ROW_HEIGHT = 96;
export const SPLIT_HEIGHT = 74;
export const LEAF_HEIGHT = 52;
export const MARGIN = 3;
const GAP = 3;
const MAX_STRETCH = 2.2;
/** Eight leaves, or four splits, fit across a phone. A card widens if its row has room. */
const SPLIT_WIDTH = { min: 84, max: 190 };
const LEAF_WIDTH = { min: 40.5, max: 96 };

export interface Card {
  node: number;
  path: string;
  parent?: Card;
  /** Whether its children are visible. If not, it has a leaf's size. */
  isExpanded: boolean;
  /** Its centre. */
  x: number;
  width: number;
  /** The distance from its centre to the nearest other centre in its row. */
  spacing: number;
}

export interface TreeLayout {
  /** The cards at each depth, from left to right. */
  rows: Card[][];
  cards: Map<number, Card>;
  width: number;
  height: number;
}

/** Lays out the nodes whose ancestors are all expanded, centred in at least `minWidth`. */
export function layOutTree(
  { left }: Topology,
  isExpanded: (path: string) => boolean,
  minWidth = 0,
  maxStretch = MAX_STRETCH,
): TreeLayout {
  function createCard(node: number, path: string, parent?: Card): Card {
    const hasChildren = left[node] >= 0 && isExpanded(path);
    const width = (hasChildren ? SPLIT_WIDTH : LEAF_WIDTH).min;
    return { node, path, parent, isExpanded: hasChildren, x: 0, width, spacing: Infinity };
  }
  const root = hierarchy(createCard(0, ""), (card) =>
    card.isExpanded
      ? [..."LR"].map((side, i) => createCard(left[card.node] + i, card.path + side, card))
      : undefined,
  );
  const positions = createTidyLayout<Card>()
    .nodeSize([1, 1])
    .separation((a, b) => (a.data.width + b.data.width) / 2 + GAP)(root)
    .descendants();

  let [start, end] = [0, 0];
  for (const { x, data } of positions) {
    start = Math.min(start, x - data.width / 2);
    end = Math.max(end, x + data.width / 2);
  }
  const width = Math.max(end - start + 2 * MARGIN, minWidth);
  // Spare width spreads the cards out, so that long names fit.
  const stretch = Math.min(maxStretch, (width - 2 * MARGIN) / (end - start));
  const rows: Card[][] = Array.from({ length: root.height + 1 }, () => []);
  for (const { x, depth, data } of positions) {
    data.x = width / 2 + stretch * (x - (start + end) / 2);
    rows[depth].push(data);
  }
  for (const row of rows) widenCards(row, width);
  const cards = new Map(positions.map(({ data }) => [data.node, data]));
  return { rows, cards, width, height: getLayoutHeight(root.height) };
}

/** Lays out every node. A tree that must shrink to fit the box's height is widened to fill it. */
export function layOutWholeTree(tree: Topology, box: { width: number; height: number }) {
  const depth = getTreeDepth(tree);
  const scale = Math.min(1, box.height / getLayoutHeight(depth)) || 1;
  return layOutTree(tree, () => true, box.width / scale, MAX_STRETCH / scale);
}

const getLayoutHeight = (depth: number) => depth * ROW_HEIGHT + LEAF_HEIGHT + 2 * MARGIN;

/** Gives each card half of the free space towards its nearer neighbour, on both sides. */
function widenCards(row: Card[], layoutWidth: number): void {
  const widths = row.map((card, i) => {
    let width = (card.isExpanded ? SPLIT_WIDTH : LEAF_WIDTH).max;
    for (const neighbour of [row[i - 1], row[i + 1]]) {
      if (!neighbour) continue;
      const distance = Math.abs(neighbour.x - card.x);
      card.spacing = Math.min(card.spacing, distance);
      width = Math.min(width, distance - GAP + (card.width - neighbour.width) / 2);
    }
    return Math.min(width, 2 * (Math.min(card.x, layoutWidth - card.x) - MARGIN));
  });
  for (const [i, card] of row.entries()) card.width = widths[i];
}

/** The greatest depth, but at least 2, down to which the whole tree fits in a box. */
export function findFittingDepth(tree: Topology, width: number, height: number): number {
  let depth = 2;
  while (
    getLayoutHeight(depth + 1) <= height &&
    layOutTree(tree, (path) => path.length <= depth).width <= width
  )
    depth++;
  return depth;
}

/** The card of the last of `pathNodes` that is visible. */
export const findVisibleCard = ({ cards }: TreeLayout, pathNodes: number[]): Card =>
  cards.get(pathNodes.filter((node) => cards.has(node)).pop() ?? 0) as Card;
