import { scaleLinear } from "d3-scale";
import { expect, test } from "vitest";
import { computeSplitLine, hitsSplitLine } from "./splitLine";

const frame = { x: scaleLinear([0, 4], [0, 400]), y: scaleLinear([0, 4], [400, 0]) };
const region = {
  intervals: [Float64Array.of(-Infinity, 3), Float64Array.of(1, Infinity)],
  isExact: true,
};

test("a line spans its node's region, clipped to the frame", () => {
  expect(computeSplitLine(0, 2, region, frame).ends.flat()).toEqual([200, 300, 200, 0]);
  expect(computeSplitLine(1, 3, region, frame).ends.flat()).toEqual([0, 100, 300, 100]);
});

test("a line spans the frame on a map of one feature", () => {
  const oneFeature = { ...region, intervals: region.intervals.slice(0, 1) };
  expect(computeSplitLine(0, 1, oneFeature, frame).handle).toEqual([100, 200]);
});

test.each([
  [203, 20, "mouse", true],
  [210, 20, "mouse", false],
  [200, 320, "mouse", false],
  [200, 20, "touch", false],
  [215, 160, "touch", true],
])("a press at (%d, %d) by %s starts a drag: %s", (x, y, pointerType, expected) => {
  expect(hitsSplitLine(computeSplitLine(0, 2, region, frame), [x, y], 5, pointerType)).toBe(
    expected,
  );
});
