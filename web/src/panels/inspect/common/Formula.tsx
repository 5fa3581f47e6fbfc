/** An equation in native MathML. MathML cannot wrap, so each term is an element of its own. */

import { type ComponentChildren, h } from "preact";
import type { Equation } from "../../../generated/rpc";
import { buildNumberNode, type MathNode, splitTerms } from "./mathml";

/** Space before and after an operator, in ems, where MathML's own choice does not suit. */
const SPACING: Record<string, [number, number]> = {
  Σ: [0, 0.08],
  ln: [0, 0.2],
  "×": [0.22, 0.22],
  "·": [0.14, 0.14],
  "⋯": [0, 0],
  "(": [0, 0],
  ")": [0, 0],
  "|": [0, 0],
};

interface Props {
  equation: Equation;
  digits: number;
  blank?: boolean;
}

export function Formula({ equation: { name, rule, numbers, result }, digits, blank }: Props) {
  const typeset = (node: MathNode[number]): ComponentChildren => {
    if (!Array.isArray(node)) return node as string;
    const [tag, first, ...rest] = node as MathNode;
    if (tag === "mn" && typeof first !== "string")
      return typeset(buildNumberNode(first as number, digits));
    return h(tag, getAttributes(node as MathNode), ...[first, ...rest].map(typeset));
  };
  // An empty space first makes a leading = or + space itself as if it stood between two things.
  const renderMath = (parts: MathNode[], kind?: string) =>
    h("math", { class: kind, displaystyle: "true" }, h("mspace", {}), ...parts.map(typeset));
  const renderSide = (node: MathNode, kind?: string) => (
    <span class="formula-side">{splitTerms(node).map((term) => renderMath(term, kind))}</span>
  );
  return (
    <p class="formula">
      {renderMath([name])}
      {rule && renderSide(rule)}
      {!blank && numbers && numbers[0] !== "mn" && renderSide(numbers)}
      {blank ? <span class="formula-blank">=</span> : renderSide(["mn", result], "result")}
    </p>
  );
}

function getAttributes([tag, content]: MathNode) {
  const text = String(content);
  if (tag === "mi" && text.length === 1) return { class: "letter" };
  if (tag !== "mo" || !SPACING[text]) return {};
  const [lspace, rspace] = SPACING[text].map((ems) => `${ems}em`);
  return { stretchy: "false", lspace, rspace };
}
