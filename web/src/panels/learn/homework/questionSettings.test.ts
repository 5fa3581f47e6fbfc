import { expect, test } from "vitest";
import type { Key } from "../../../utils/schema";
import {
  findDifferences,
  getAnswerSettings,
  getQuestionSettings,
  isOtherSample,
} from "./questionSettings";

const start = { data: "moons", method: "forest", depth: 2, trees: 5 } as const;
const goalStep = { start, goal: {}, answerKeys: ["depth"] as Key[] };

test("an answer holds the free settings that changed, even to their default", () => {
  expect(getAnswerSettings(goalStep, { ...start, trees: 9 })).toEqual({});
  expect(getAnswerSettings(goalStep, { ...start, depth: 7 })).toEqual({ depth: 7 });
  expect(getAnswerSettings(goalStep, { ...start, depth: undefined })).toHaveProperty("depth");
});

test("a saved answer cannot change the sample", () => {
  const settings = getQuestionSettings(goalStep, 8, { depth: 7, seed: 1, points: 2 });
  expect(settings).toEqual({ ...start, depth: 7, seed: 8 });
});

test.each([
  [{ depth: 7, panel: "tree" }, {}, false],
  [{ trees: 9 }, { trees: 5 }, false],
  [{ seed: 9 }, { seed: 8 }, true],
  [{ points: 50 }, { points: 300 }, true],
] as const)("the lab with %o differs by %o", (changes, expected, isOther) => {
  const differences = findDifferences(goalStep, 8, { ...start, seed: 8, ...changes });
  expect([differences, isOtherSample(differences)]).toEqual([expected, isOther]);
});

test("a number is asked at the step's round, before or after its goal is set", () => {
  const step = { start, goal: { depth: 4 }, answerKeys: [] };
  expect(findDifferences(step, 1, start)).toEqual({});
  expect(findDifferences(step, 1, { ...start, depth: 4, round: 2 })).toEqual({ round: -1 });
});
