import { expect, test } from "vitest";
import { buildNumberNode, type MathNode, splitTerms } from "./mathml";

test("numbers have no trailing zeros and no e notation", () => {
  expect(buildNumberNode(0.4, 4)).toEqual(["mn", "0.4"]);
  expect(buildNumberNode(-2e-5, 4)).toEqual(["mn", "−0.00002"]);
  expect(buildNumberNode(2e-9, 4)).toContainEqual(["msup", ["mn", "10"], ["mn", "−9"]]);
});

test("a sum breaks before its sign, and a product does not break", () => {
  const product: MathNode = ["mrow", ["mi", "a"], ["mo", "×"], ["mi", "b"]];
  expect(splitTerms(["mrow", product, ["mo", "−"], ["mi", "c"]])).toEqual([
    [["mo", "="], product],
    [
      ["mo", "−"],
      ["mi", "c"],
    ],
  ]);
});
