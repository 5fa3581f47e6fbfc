import { expect, test } from "vitest";
import { findFittingDepth, layOutTree, layOutWholeTree } from "./layout";
import { findNode, getNodePath, getTreeDepth } from "./paths";
import { createViewport, findCardAt, getCardBox, revealCards, zoomAbout } from "./viewport";

const PHONE = { width: 358, height: 348 };
const FIT = { k: 0, x: 0, y: 0 };

/** Splits leaves chosen by a fixed pseudorandom sequence. */
function createRandomTree(splitCount: number) {
  const [left, leaves] = [new Int32Array(2 * splitCount + 1).fill(-1), [0]];
  for (let split = 0, state = 1; split < splitCount; split++) {
    state = (state * 48271) % 2147483647;
    const [node] = leaves.splice(state % leaves.length, 1, 2 * split + 1, 2 * split + 2);
    left[node] = 2 * split + 1;
  }
  return { left };
}

const LARGE_TREE = createRandomTree(2500);

test("a path and an index name the same node, and a path stops at a leaf", () => {
  const tree = { left: Int32Array.of(1, -1, 3, -1, -1) };
  const paths = ["", "L", "R", "RL", "RR"];
  expect(paths.map((_, node) => getNodePath(tree, node))).toEqual(paths);
  expect([...paths, "LRR"].map((path) => findNode(tree, path))).toEqual([0, 1, 2, 3, 4, 1]);
  expect(getTreeDepth(tree)).toBe(2);
});

test.each([0, 1, 6, 40, 2500])(
  "the cards of %i splits are in order and do not overlap",
  (count) => {
    const layout = layOutWholeTree(createRandomTree(count), PHONE);
    expect(layout.cards.size).toBe(2 * count + 1);
    for (const row of layout.rows) {
      const edges = row.flatMap(({ x, width }) => [x - width / 2, x + width / 2]);
      const limits = [0, ...edges, layout.width];
      expect(limits).toEqual([...limits].sort((a, b) => a - b));
      expect(row.map(({ path }) => path)).toEqual(row.map(({ path }) => path).sort());
    }
  },
);

test("three full levels of splits fit a phone at full size", () => {
  const left = Int32Array.from({ length: 63 }, (_, node) => (node < 31 ? 2 * node + 1 : -1));
  expect(findFittingDepth({ left }, PHONE.width, PHONE.height)).toBe(3);
  const layout = layOutTree({ left }, (path) => path.length < 3, PHONE.width);
  expect(layout.cards.size).toBe(15);
  expect(createViewport(layout, PHONE, FIT).k).toBe(1);
});

test("zooming in from the overview keeps a node under the pointer", () => {
  const layout = layOutWholeTree(LARGE_TREE, PHONE);
  let viewport = createViewport(layout, PHONE, FIT);
  const row = layout.rows[12];
  const card = row[row.length >> 1];
  const { left, top, width } = getCardBox(viewport, card);
  const pointer = [left + width / 2, top];
  for (const k of [0.02, 0.1, 0.5, 1])
    viewport = createViewport(layout, PHONE, zoomAbout(layout, PHONE, viewport, k, pointer));
  expect(findCardAt(layout, viewport, pointer, 1)?.path).toBe(card.path);
});

test("any card can be panned into view", () => {
  const layout = layOutWholeTree(LARGE_TREE, PHONE);
  const start = createViewport(layout, PHONE, { k: 1, x: -9000, y: -500 });
  const hidden = [...layout.cards.values()].filter((card) => {
    const viewport = createViewport(layout, PHONE, revealCards(start, PHONE, [card]));
    const { left, top, width, height } = getCardBox(viewport, card);
    return Math.min(left, top, PHONE.width - left - width, PHONE.height - top - height) < 0;
  });
  expect(hidden.length).toBe(0);
});
