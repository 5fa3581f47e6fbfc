import { expect, test } from "vitest";
import { ALL_SETTINGS } from "../../utils/schema";
import { findStopIndex, listSliderStops } from "./slider-scale";

test("a linear range has every step, without floating-point error", () => {
  const stops = listSliderStops({ low: 0, high: 0.4, step: 0.1, log: false, zero: "" });
  expect(stops).toEqual([0, 0.1, 0.2, 0.3, 0.4]);
});

test("a logarithmic range has the round numbers that are multiples of its step", () => {
  const stops = listSliderStops({ low: 1, high: 30, step: 1, log: true, zero: "" });
  expect(stops).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 25, 30]);
});

test("every slider reaches both bounds of its setting and the default", () => {
  const sliders = ALL_SETTINGS.filter(({ group }) => ["data", "method", "more"].includes(group));
  expect.hasAssertions();
  for (const { key, range, default: defaultValue } of sliders) {
    if (!range) continue;
    const expected = expect.arrayContaining([range.low, range.high, defaultValue]);
    expect(listSliderStops(range), key).toEqual(expected);
  }
});

test.each([
  [0, 0],
  [10, 1],
  [11, 2],
  [999, 2],
])("the value %d is shown at stop %d", (value, expectedIndex) => {
  expect(findStopIndex([1, 10, 100], value)).toBe(expectedIndex);
});
