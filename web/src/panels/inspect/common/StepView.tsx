/** One step of an explanation: a sentence or two, its formulas and perhaps a table. */

import type { ComponentChildren } from "preact";
import type { ExplanationStep } from "../../../generated/rpc";
import { PlainTable } from "./Cells";
import { Formula } from "./Formula";

const FORMULA_DIGITS = 4;

interface Props {
  step: ExplanationStep;
  digits?: number;
  /** Leaves the answers for the student to fill in. */
  blank?: boolean;
  children?: ComponentChildren;
}

export function StepView({ step, digits, blank, children }: Props) {
  return (
    <div class="step">
      <h3>{step.title}</h3>
      <p class="step-text">{step.text}</p>
      {step.equations.length > 0 && (
        <div class="formulas">
          {step.equations.map((equation, i) => (
            <Formula key={i} equation={equation} digits={digits ?? FORMULA_DIGITS} blank={blank} />
          ))}
        </div>
      )}
      {step.table && <PlainTable table={step.table} label={step.title} {...{ digits, blank }} />}
      {children}
    </div>
  );
}
