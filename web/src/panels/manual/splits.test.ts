import { expect, test } from "vitest";
import { formatSplits, getSplitLimitMessage, parseSplits, resolvePath } from "./splits";

test.each(["", "1_0~L2_-0.25~R2_1e-7", "3_c0.4_L~L1_inf_R~R3_c~LL1_1e30"])(
  "%j survives parsing and formatting",
  (text) => expect(formatSplits(parseSplits(text))).toBe(text),
);

test("a path is cut at the leaf that it reaches", () => {
  const splits = parseSplits("1_0~L2_0");
  expect(["LRL", "RL", ""].map((path) => resolvePath(splits, path))).toEqual(["LR", "R", ""]);
});

test("a leaf at the maximum depth cannot be split", () => {
  expect(getSplitLimitMessage(new Map(), "L".repeat(19))).toBeUndefined();
  expect(getSplitLimitMessage(new Map(), "L".repeat(20))).toContain("20 levels");
});
