import { expect, test } from "vitest";
import { computeExtent, findBestOutOfBag, formatPercentagePoints, rankFeatures } from "./figures";

test("an extent ignores NaN, and has a width for a constant series", () => {
  const { low, high } = computeExtent([5, Number.NaN], [5]);
  expect(low).toBeLessThan(5);
  expect(high).toBeGreaterThan(5);
});

test("pending features rank below those with a negative importance", () => {
  expect(rankFeatures(4, [-0.1, 0.3])).toEqual([1, 0, 2, 3]);
});

test("percentage points have no negative zero", () => {
  expect([-0.0001, -0.012, 0.5].map(formatPercentagePoints)).toEqual(["0.0", "−1.2", "50.0"]);
});

test("the best forest is chosen only by out-of-bag error", () => {
  const createForests = (...errors: (number | null)[]) =>
    errors.map((oobError, index) => ({ maxFeatures: index + 1, testError: index, oobError }));
  expect(findBestOutOfBag(createForests(null, 0.3, 0.2, 0.2))?.maxFeatures).toBe(3);
  expect(findBestOutOfBag(createForests(null, null))).toBeUndefined();
});
