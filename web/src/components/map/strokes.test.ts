// @vitest-environment happy-dom
import { beforeEach, expect, test } from "vitest";
import { createFrame } from "../../canvas/axes";
import type { RunHeader } from "../../rpc/snapshots";
import { clearBrowser, loadPage } from "../../state/testPage";

beforeEach(clearBrowser);

/** 100 pixels per unit, with the origin at the canvas position (300, 300). */
const AXIS = { label: "", low: -3, high: 3 };
const frame = createFrame({ left: 0, top: 0, width: 600, height: 600 }, AXIS, AXIS, 1);
const header = {
  x: AXIS,
  y: AXIS,
  train: { ids: [7, 8, 9], x: [-1, 0, 0.1], y: [0, 0, 0], target: [0, 1, 0] },
  test: { ids: [4], x: [2], y: [2], target: [1] },
} as unknown as RunHeader;
const context = { header, frame, hitRadius: 8 };

async function loadStrokes(url = "#") {
  const page = await loadPage(url);
  return { ...page, ...(await import("./strokes")) };
}

test("add places a point at the data coordinates, clamped to the frame", async () => {
  const { beginStroke, setting } = await loadStrokes();
  beginStroke("add", [400, 100], context);
  beginStroke("add", [900, 300], context);
  expect(setting.edits.value).toBe("5000_1_2_0~5001_3_0_0");
});

test("move drags the nearest point within the hit radius, and keeps its class", async () => {
  const { beginStroke, setting } = await loadStrokes();
  expect(beginStroke("move", [300, 309], context)).toBeUndefined();
  beginStroke("move", [304, 300], context)?.([100, 200]);
  expect(setting.edits.value).toBe("8_-2_1_1");
});

test("erase removes the points between two positions, and none beyond them", async () => {
  const { beginStroke, setting } = await loadStrokes();
  beginStroke("erase", [100, 300], context)?.([250, 300]);
  expect(setting.edits.value).toBe("7");
});

test("paint adds a point only after the pointer has moved far enough", async () => {
  const { beginStroke, parseEdits, setting } = await loadStrokes();
  const stroke = beginStroke("paint", [100, 100], context);
  stroke?.([105, 100]);
  expect(parseEdits(setting.edits.value).size).toBe(1);
  stroke?.([120, 100]);
  expect(parseEdits(setting.edits.value).size).toBe(2);
});

test.each([
  ["#", [200, 300], "train_7"],
  ["#test=1", [500, 100], "test_4"],
  ["#", [500, 100], "spot_2_2"],
] as const)("at %s, pick at %j selects %s", async (url, [x, y], expected) => {
  const { beginStroke, setting } = await loadStrokes(url);
  beginStroke("pick", [x, y], context);
  expect(setting.point.value).toBe(expected);
});
