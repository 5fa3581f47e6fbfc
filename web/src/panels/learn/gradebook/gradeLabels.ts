/** The gradebook's names for the kinds of question and for the state of an answer. */

import type { StepMark } from "../../../generated/rpc";
import type { Grade } from "./grades";

export const KIND_LABELS: Record<StepMark["kind"], string> = {
  predict: "prediction",
  choice: "choice",
  number: "number",
  goal: "goal",
  tree: "tree",
  exercise: "code",
  text: "text",
};

const STATUS_LABELS: Record<StepMark["status"], string> = {
  correct: "Correct",
  incorrect: "Incorrect",
  unanswered: "Not answered",
  invalid: "Invalid",
  unmarked: "For you to mark",
  code: "The code has not run",
};

export function describeGrade({ mark, verdict, teacherPoints }: Grade): string {
  if (teacherPoints !== undefined) return "Marked by you";
  if (verdict) return verdict.isPassed ? "The code passed" : "The code failed";
  return STATUS_LABELS[mark.status];
}
