import { expect, test } from "vitest";
import { findMapIndex } from "./map-index";

const MAP_ROUNDS = [0, 1, 2, 5, 10, 12];

test.each([
  [0, 0],
  [4, 2],
  [5, 3],
  [11, 4],
  [12, 5],
])("round %i shows map %i", (round, expected) => {
  expect(findMapIndex(MAP_ROUNDS, round, 12)).toBe(expected);
});

test("the last map applies once every rerun has ended early", () => {
  expect([6, 7].map((round) => findMapIndex(MAP_ROUNDS, round, 7))).toEqual([3, 5]);
});
