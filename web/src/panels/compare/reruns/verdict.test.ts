import { expect, test } from "vitest";
import { formatHeadline, formatJudgement } from "./verdict";

const RESULT = {
  names: ["A", "B"],
  metricName: "error",
  rerunCount: 30,
  pValue: 1,
  isIndependent: true,
};

test.each([
  [[0, 0], "The set-ups tie on 30 of 30."],
  [[15, 15], "Neither set-up is ahead: each has the lower test error on 15 of 30."],
  [
    [4, 4],
    "Neither set-up is ahead: each has the lower test error on 4 of 30, and they tie on 22.",
  ],
  [[9, 20], "B has the lower test error on 20 of 30, the other on 9, and they tie on 1."],
  [[30, 0], "A has the lower test error on 30 of 30, the other on 0."],
])("the headline for wins of %j", (winCounts, expected) => {
  expect(formatHeadline({ ...RESULT, winCounts })).toBe(expected);
});

test("equal wins are not called uneven, whether or not the samples are independent", () => {
  for (const isIndependent of [true, false]) {
    expect(formatJudgement({ ...RESULT, winCounts: [4, 4], isIndependent })).toBe(
      "Nothing tells them apart.",
    );
  }
});
