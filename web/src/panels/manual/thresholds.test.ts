import { expect, test } from "vitest";
import { formatThreshold, roundThreshold } from "./thresholds";

test.each([
  [0.34567, -3, 3, 0.35],
  [123_456, 0, 1e6, 123_000],
  [1.23456e-7, 0, 1e-6, 1.23e-7],
])("%d in [%d, %d] rounds to %d", (value, low, high, expected) => {
  expect(roundThreshold(value, { low, high })).toBe(expected);
});

test("a date in a range of years rounds to a day", () => {
  const threshold = roundThreshold(2021.5001, { low: 2018, high: 2024, isDate: true });
  expect(formatThreshold(threshold, true)).toBe("2021-07-03");
});
