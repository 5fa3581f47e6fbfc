import { expect, test } from "vitest";
import { formatSettings, getStepPhase } from "./stepPhase";

const REVIEW = { requiredSettings: {}, choices: ["Yes", "No"], verdict: null };
const INCORRECT = { ...REVIEW, verdict: { isCorrect: false } };

test.each([
  ["loading", undefined, undefined, false],
  ["predict", REVIEW, undefined, false],
  ["act", REVIEW, 0, false],
  ["act", { ...REVIEW, choices: [] }, undefined, false],
  ["incorrect", INCORRECT, 0, false],
  ["passed", { ...REVIEW, verdict: { isCorrect: true } }, 0, false],
  ["passed", INCORRECT, 0, true],
  ["settings-changed", { ...REVIEW, requiredSettings: { depth: 3 } }, 0, true],
])("case %# has the phase %s", (expected, review, choiceIndex, isPassed) => {
  expect(getStepPhase(review, choiceIndex, isPassed)).toBe(expected);
});

test("settings are formatted with the labels of their controls", () => {
  expect(formatSettings({ method: "bagging", depth: 14, stop: false })).toBe(
    "Method: Bagging, Depth: 14, Early stopping: off",
  );
});
