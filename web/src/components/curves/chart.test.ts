import { expect, test, vi } from "vitest";
import type { Theme } from "../../canvas/palette";
import { createTestRun } from "../testRun";
import { buildCurveChart } from "./chart";

vi.mock("../../state/tables", () => ({}));

const theme = { train: "blue", test: "orange" } as Theme;

test("there is a line for each scored sample, and the metric's best test round is marked", () => {
  const { lines, y } = buildCurveChart(createTestRun({}), 1, "loss", theme);
  expect(lines).toMatchObject([
    { label: "Train", colour: "blue", values: [0.7, 0.5, 0.3], mark: undefined },
    { label: "Test", colour: "orange", values: [0.7, 0.6, 0.55], mark: { round: 2 } },
  ]);
  expect(y.label).toBe("Log loss");
});

test("error rates are percentages without trailing zeros", () => {
  const { y } = buildCurveChart(createTestRun({}), 1, "error", theme);
  expect([0.1, 0.125].map((value) => y.format?.(value))).toEqual(["10%", "12.5%"]);
});

test("a single regression tree plots mean squared error against depth", () => {
  const chart = buildCurveChart(createTestRun({ data: "wave", method: "tree" }), 1, "error", theme);
  expect([chart.xLabel, chart.y.label]).toEqual(["Depth", "Mean squared error"]);
});
