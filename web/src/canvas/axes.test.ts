import { expect, test } from "vitest";
import { type AxisStyle, computeTicks, createFrame, truncateText } from "./axes";

const createAxis = (low: number, high: number, options = {}): AxisStyle => ({
  label: "",
  low,
  high,
  ...options,
});
const getLabels = (axis: AxisStyle, count: number) =>
  computeTicks(axis, count).map(([, label]) => label);

test("a frame snaps to device pixels, and its y axis points up", () => {
  const box = { left: 10.3, top: 4.9, width: 100.1, height: 50 };
  const frame = createFrame(box, createAxis(-1, 1), createAxis(0, 10), 2);
  expect(frame).toMatchObject({ left: 10.5, top: 5, width: 100, height: 50 });
  expect([frame.x(-1), frame.x(1), frame.y(0), frame.y(10)]).toEqual([10.5, 110.5, 55, 5]);
});

test("a frame is at least one pixel in size", () => {
  const box = { left: 0, top: 0, width: -20, height: 0 };
  const axis = createAxis(0, 1);
  expect(createFrame(box, axis, axis, 1)).toMatchObject({ width: 1, height: 1 });
});

test("tick labels use separators and SI prefixes, except for years", () => {
  expect(getLabels(createAxis(0, 4000), 2)).toEqual(["0", "2,000", "4,000"]);
  expect(getLabels(createAxis(0, 400_000), 2)).toEqual(["0", "200k", "400k"]);
  expect(getLabels(createAxis(1980, 2020), 2)).toEqual(["1980", "2000", "2020"]);
});

test("an integer axis has no fractional ticks", () => {
  expect(getLabels(createAxis(0, 2, { isInteger: true }), 10)).toEqual(["0", "1", "2"]);
});

test("categories are subsampled to the tick count", () => {
  expect(getLabels(createAxis(0, 4, { categories: [..."abcde"] }), 3)).toEqual(["a", "c", "e"]);
});

test("truncated text fits its width, ellipsis included", () => {
  const ctx = { measureText: (text: string) => ({ width: 10 * text.length }) };
  const truncate = (width: number) =>
    truncateText(ctx as CanvasRenderingContext2D, "abcdefgh", width);
  expect([80, 50].map(truncate)).toEqual(["abcdefgh", "abcd…"]);
});
