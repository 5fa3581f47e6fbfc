/** Number formatting and line breaking for the MathML that inspection/rounds/formulas.py sends. */

import type { Equation } from "../../../generated/rpc";
import { formatNumber } from "../../../utils/format";

/** A MathML tag, then its children. */
export type MathNode = Equation["name"];

const EQUALS: MathNode = ["mo", "="];

/** Without the zeros that only pad: 0.4, not 0.4000. */
export const formatWithoutTrailingZeros = (value: number | null, digits: number): string =>
  formatNumber(value, digits).replace(/\.0+(?=e|$)|(\.\d*[1-9])0+(?=e|$)/, "$1");

/** Never as 2e−5, since e is the error in these formulas. */
export function buildNumberNode(value: number, digits: number): MathNode {
  const text = formatWithoutTrailingZeros(value, digits).replaceAll("-", "−");
  const [mantissa, exponent] = text.split("e");
  if (!exponent) return ["mn", mantissa];
  if (/^−[56]$/.test(exponent))
    return ["mn", String(Number(value.toPrecision(digits))).replace("-", "−")];
  const powerOfTen: MathNode = ["msup", ["mn", "10"], ["mn", exponent.replace("+", "")]];
  return ["mrow", ["mo", "("], ["mn", mantissa], ["mo", "×"], powerOfTen, ["mo", ")"]];
}

/** One side of an equation, as a list of its terms, each with the sign before it. */
export function splitTerms(node: MathNode): MathNode[][] {
  const [tag, left, sign, right] = node as [string, MathNode, MathNode?, MathNode?];
  const isSum = tag === "mrow" && sign?.[0] === "mo" && "+−".includes(String(sign[1]));
  return isSum && right ? [...splitTerms(left), [sign, right]] : [[EQUALS, node]];
}
