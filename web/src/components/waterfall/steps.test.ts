import { expect, test } from "vitest";
import { buildSteps, createFormatter } from "./steps";

test("steps run from the largest value, and the last one collects the remainder", () => {
  expect(buildSteps(10, [1, -4, 0.5, 2], 3)).toEqual([
    { features: [1], value: -4, start: 10 },
    { features: [3], value: 2, start: 6 },
    { features: [0, 2], value: 1.5, start: 8 },
  ]);
});

test("every figure has the decimals of the largest value, and zero has no sign", () => {
  const format = createFormatter({ values: Float64Array.of(-1.2345, 0.001), output: 2000 });
  expect([format(-1.2345), format(0.5, true), format(-0.001, true), format(2000)]).toEqual([
    "−1.23",
    "+0.50",
    "0.00",
    "2,000.00",
  ]);
});
