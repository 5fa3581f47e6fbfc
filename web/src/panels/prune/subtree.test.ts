import { expect, test } from "vitest";
import {
  formatPrunedPaths,
  parsePrunedPaths,
  selectSubtree,
  sumOverLeaves,
  togglePrunedPath,
} from "./subtree";

// The splits are 0 -> (1, 2), 1 -> (3, 4) and 4 -> (5, 6).
const LEFT = Int32Array.of(1, 3, -1, -1, 5, -1, -1);

test("a pruned split represents all of its descendants", () => {
  const subtree = selectSubtree(LEFT, (node) => node !== 1);
  expect([...subtree.representatives]).toEqual([0, 1, 2, 1, 1, 1, 1]);
  expect([...subtree.isPruned]).toEqual([0, 1, 0, 0, 1, 0, 0]);
  expect(subtree).toMatchObject({ leaves: [1, 2], depth: 1 });
  expect(sumOverLeaves(subtree, Float64Array.of(1, 2, 4, 8, 16, 32, 64))).toBe(6);
});

test("the whole tree and the root alone are subtrees", () => {
  expect(selectSubtree(LEFT, () => true)).toMatchObject({ leaves: [2, 3, 5, 6], depth: 3 });
  expect(selectSubtree(LEFT, (node) => node > 0)).toMatchObject({ leaves: [0], depth: 0 });
});

test("restoring a node keeps the pruning below it", () => {
  expect(togglePrunedPath(["LR"], "L")).toEqual(["LR", "L"]);
  expect(togglePrunedPath(["LR", "L"], "L")).toEqual(["LR"]);
});

test("a node inside a pruned branch restores that branch", () => {
  expect(togglePrunedPath(["R", "L", ""], "LRL")).toEqual(["R"]);
});

test("the root is distinct from no paths in the link", () => {
  expect(formatPrunedPaths([])).toBeUndefined();
  expect(formatPrunedPaths(["", "LR"])).toBe("root,LR");
  expect(parsePrunedPaths("root,LR")).toEqual(["", "LR"]);
  expect(parsePrunedPaths("")).toEqual([]);
});
