/** Compares the lab's settings with those on which a question is marked. */

import type { StepOutline } from "../../../generated/rpc";
import { SCHEMA } from "../../../generated/schema";
import { mergeSettings } from "../../../state/document";
import {
  getFitSettings,
  type Key,
  type PartialSettings,
  pickSettings,
  resolveSettings,
} from "../../../utils/schema";

type Step = Pick<StepOutline, "start" | "goal" | "answerKeys">;

/** Like `merge_settings` in lessons/lesson.py: other data drops the task and the edits. */
export function applyChanges(start: PartialSettings, changes: PartialSettings): PartialSettings {
  const staleKeys: Key[] = "data" in changes ? ["task", "edits"] : [];
  return mergeSettings(start, { ...pickSettings({}, staleKeys), ...changes });
}

/** The step's settings on the sample `seed`, with the student's `saved` answer. */
export function getQuestionSettings(step: Step, seed: number, saved: PartialSettings = {}) {
  const savedKeys = step.answerKeys.filter((key) => key in saved);
  return applyChanges({ ...step.start, seed }, pickSettings(saved, savedKeys));
}

/** The settings that the student changed, of those that the answer supplies. */
export function getAnswerSettings(step: Step, lab: PartialSettings): PartialSettings {
  const changedKeys = step.answerKeys.filter((key) => lab[key] !== step.start[key]);
  return pickSettings(resolveSettings(lab), changedKeys);
}

/** The settings in which `lab` differs from what is marked, with their marked values. */
export function findDifferences(step: Step, seed: number, lab: PartialSettings): PartialSettings {
  const actual = resolveSettings(lab);
  // A choice or a number may have a goal, which the student sets to see the answer.
  const goalKeys = Object.keys(step.goal) as Key[];
  const changedGoalKeys = goalKeys.filter((key) => lab[key] !== step.start[key]);
  const changes = { ...pickSettings(actual, changedGoalKeys), ...getAnswerSettings(step, lab) };
  const expected = resolveSettings(applyChanges({ ...step.start, seed }, changes));
  const keys = Object.keys(getFitSettings(expected)) as Key[];
  if (!step.answerKeys.length) keys.push("round");
  const differingKeys = keys.filter((key) => actual[key] !== expected[key]);
  return pickSettings(
    expected,
    differingKeys.filter((key) => key !== "x" && key !== "y"), // the map's axes change no figure
  );
}

/** Whether `differences` make the lab show other rows than the student's own sample. */
export const isOtherSample = (differences: PartialSettings): boolean =>
  (Object.keys(differences) as Key[]).some(
    (key) => key !== "method" && ["source", "data"].includes(SCHEMA[key].group),
  );
