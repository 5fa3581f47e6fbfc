// @vitest-environment happy-dom
import { beforeEach, expect, test, vi } from "vitest";
import version1Storage from "./progress.v1.json";

const START = { method: "forest", seed: 2 };
const createLesson = (name, ...needsEdits) => ({
  name,
  steps: needsEdits.map((flag) => ({ start: START, needsEdits: flag })),
});
const PLANTING = createLesson("planting", false, true);
const BY_HAND = createLesson("by-hand", false, false, false);

function loadProgress() {
  vi.resetModules();
  return import("./progress");
}

beforeEach(() => {
  localStorage.clear();
  history.replaceState(null, "", "/course/lab/");
});

test("version 1 progress opens whole, and is kept when more is recorded", async () => {
  for (const [key, value] of Object.entries(version1Storage)) localStorage.setItem(key, value);
  (await loadProgress()).recordPass("xor", 1, {});
  const { countPassedSteps, findNextStep, getStepSettings } = await loadProgress();
  expect([BY_HAND, PLANTING].map(countPassedSteps)).toEqual([2, 1]);
  expect(getStepSettings(BY_HAND, findNextStep(BY_HAND)).step).toBe(3);
  // Version 1 stored no edits, so the lesson opens at the step that makes them.
  expect(getStepSettings(PLANTING, findNextStep(PLANTING)).step).toBe(1);
});

test("a step about edits resumes with the edits and their sample", async () => {
  (await loadProgress()).recordPass("planting", 1, { seed: 5, edits: "5000_1_1_1", trees: 3 });
  const { getStepSettings, clearProgress } = await loadProgress();
  const expected = { method: "forest", seed: 5, edits: "5000_1_1_1", lesson: "planting", step: 2 };
  expect(getStepSettings(PLANTING, 2)).toEqual(expected);
  expect(getStepSettings(PLANTING, 1)).toEqual({ ...START, lesson: "planting", step: 1 });
  clearProgress();
  expect(getStepSettings(PLANTING, 2).step).toBe(1);
});
