import { expect, test } from "vitest";
import { findLeafPath, layOutTree, type MapAxes } from "./layout";
import { parseSplits } from "./splits";

const AXES: MapAxes = {
  x: { label: "size", low: -3, high: 3, categories: null, isDate: false },
  y: { label: "kind", low: -0.5, high: 3.5, categories: ["a", "b", "c", "d"], isDate: false },
  axisFeatures: [0, 1],
};
const layOut = (text: string) => layOutTree(parseSplits(text), AXES, () => "R");

test("a child's line spans only its parent's side", () => {
  const layout = layOut("1_1~L2_c0.1");
  expect(layout.lines).toEqual([
    { path: "", axis: 0, position: 1, spans: [[-0.5, 3.5]], isDraggable: true },
    { path: "L", axis: 1, position: 1.5, spans: [[-3, 1]], isDraggable: true },
  ]);
  expect(findLeafPath(layout, [0, 2])).toBe("LR");
});

test("interleaved categories have several lines, which cannot be dragged", () => {
  const { lines } = layOut("2_c1");
  expect(lines.map(({ position }) => position).sort()).toEqual([0.5, 1.5]);
  expect(lines.some(({ isDraggable }) => isDraggable)).toBe(false);
});

test("a threshold outside its node has no line, and one child has no area", () => {
  const { lines, regions } = layOut("1_0~L1_2");
  expect(lines).toHaveLength(1);
  expect([regions.get("LL")?.[0], regions.get("LR")?.[0]]).toEqual([[[-3, 0]], []]);
});

test("only the slice's side of a split on another feature is shown", () => {
  expect(layOut("3_0~L1_0~R1_1").leafPaths).toEqual(["RL", "RR"]);
});
