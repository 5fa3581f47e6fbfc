import { expect, test } from "vitest";
import { formatSplitKey, parseSplitKey } from "./splitKey";

test("a link numbers features from 1", () => {
  expect(parseSplitKey("2_-0.35")).toEqual({ feature: 1, position: -0.35 });
  expect(parseSplitKey("")).toBeUndefined();
});

test.each([
  [0.123456, 0.01, "1_0.12"],
  [2.5, 1, "1_2.5"],
  [1.234e-8, 2e-10, "1_1.23e-8"],
])("position %d at resolution %d is written as %s", (position, resolution, expected) => {
  expect(formatSplitKey({ feature: 0, position }, resolution)).toBe(expected);
});
