import { expect, test } from "vitest";
import { createSliderScale, formatRowEdits, parseRowEdits } from "./rowEdits";

test("edits survive a round trip, with missing values and exponents", () => {
  const edits = new Map([
    [5, Number.NaN],
    [2, -0.35],
    [3, 1e21],
  ]);
  expect(formatRowEdits(edits, "test_4")).toBe("test_4~2_-0.35~3_1e21~5_");
  expect(parseRowEdits("test_4~2_-0.35~3_1e21~5_", "test_4")).toEqual(edits);
});

test("edits of another row are ignored, and no edits leave no setting", () => {
  expect(parseRowEdits("test_4~2_1", "test_41").size).toBe(0);
  expect(formatRowEdits(new Map(), "test_4")).toBeUndefined();
});

test("a slider covers the range with round values", () => {
  const { min, max, toValue } = createSliderScale(0.4237, 7.9911, false);
  expect([min, 7, max].map(toValue)).toEqual([0.4, 0.7, 8]);
  expect(createSliderScale(1, 3, true)).toMatchObject({ min: 1, max: 3 });
});
