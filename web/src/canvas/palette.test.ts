import { expect, test } from "vitest";
import { getClassColour, getRampColour, packPixel, parseColour, VIRIDIS } from "./palette";

test("hexadecimal and rgb() colours are parsed", () => {
  expect(parseColour("#0a80ff")).toEqual([10, 128, 255]);
  expect(parseColour("rgb(10, 128, 255)")).toEqual([10, 128, 255]);
});

test("a packed pixel has ImageData's RGBA byte order", () => {
  const { buffer } = Uint32Array.of(packPixel("#0a80ff", 0.2));
  expect([...new Uint8Array(buffer)]).toEqual([10, 128, 255, 51]);
});

test("a ramp clamps its argument, and maps NaN to its first colour", () => {
  const [first, last] = ["rgb(68 1 84)", "rgb(253 231 37)"];
  const colours = [-1, 0, Number.NaN, 1, 2].map((t) => getRampColour(VIRIDIS, t));
  expect(colours).toEqual([first, first, first, last, last]);
});

test.each([2, 3, 10])("%i classes have distinct colours", (classCount) => {
  const colours = Array.from({ length: classCount }, (_, i) => getClassColour(i, classCount));
  expect(new Set(colours).size).toBe(classCount);
});
