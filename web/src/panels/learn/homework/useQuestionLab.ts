/** Sets the lab up for a question, and saves the settings that answer it as they change. */

import { effect, untracked } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { LessonOutline } from "../../../generated/rpc";
import { amendPreset, applyPreset } from "../../../state/ownWork";
import {
  explicitSettings,
  isGestureActive,
  isPlaying,
  lessonGoalMethod,
  updateSettings,
} from "../../../state/settings";
import type { PartialSettings } from "../../../utils/schema";
import { lessonAttemptCount } from "../lessons/library";
import { getAnswer, updateAnswer } from "./answers";
import {
  findDifferences,
  getAnswerSettings,
  getQuestionSettings,
  isOtherSample,
} from "./questionSettings";

/** The settings that open step `number`, with the student's saved answer. */
export function getQuestionPreset(lesson: LessonOutline, number: number, seed: number) {
  const step = lesson.steps[number - 1];
  const saved = getAnswer(lesson.name, step.id).settings;
  const preset = { ...getQuestionSettings(step, seed, saved), lesson: lesson.name, step: number };
  return preset as PartialSettings;
}

export function useQuestionLab(lesson: LessonOutline, number: number, seed: number) {
  const step = lesson.steps[number - 1];

  // The saved answer takes priority over the address, which may be an old link or history entry.
  useLayoutEffect(() => {
    const lab = explicitSettings.peek();
    // After a reload, the student is still in the panel that they had opened for this question.
    const isResumed = lesson.isAssignment && lab.step === number && lab.seed === seed;
    const view = isResumed && { panel: lab.panel, exercise: lab.exercise };
    amendPreset({ ...getQuestionPreset(lesson, number, seed), ...view, guide: lab.guide });
    lessonGoalMethod.value = step.goal.method;
    return () => {
      lessonGoalMethod.value = undefined;
    };
  }, []);

  useLayoutEffect(() => {
    let previousJson = JSON.stringify(getAnswerSettings(step, explicitSettings.peek()));
    return effect(() => {
      const lab = explicitSettings.value;
      if (isGestureActive.value || isPlaying.value) return;
      if (lab.lesson !== lesson.name || lab.step !== number) return;
      if (Object.keys(findDifferences(step, seed, lab)).length) return;
      const settings = getAnswerSettings(step, lab);
      if (JSON.stringify(settings) === previousJson) return;
      previousJson = JSON.stringify(settings);
      untracked(() => updateAnswer(lesson.name, step.id, { settings }));
    });
  }, [seed]);

  // Back or a pasted link may open this same step with older settings, which the effect above
  // would save. `popstate` fires before the address is opened, and `hashchange` after.
  useLayoutEffect(() => {
    const controller = new AbortController();
    let settings: PartialSettings | undefined;
    const rememberAnswer = () => {
      settings = getAnswer(lesson.name, step.id).settings;
    };
    const restoreAnswer = () => {
      updateAnswer(lesson.name, step.id, { settings });
      lessonAttemptCount.value++;
    };
    rememberAnswer();
    addEventListener("popstate", rememberAnswer, { signal: controller.signal });
    addEventListener("hashchange", restoreAnswer, { signal: controller.signal });
    return () => controller.abort();
  }, []);

  const usesLab = step.kind !== "text" && step.kind !== "exercise";
  const differences = usesLab ? findDifferences(step, seed, explicitSettings.value) : {};
  const hasDifferences = Object.keys(differences).length > 0;
  return {
    differences: hasDifferences ? differences : undefined,
    /** A student may try other models for a choice or a number, but never another sample. */
    isBlocked: isOtherSample(differences) || (hasDifferences && step.answerKeys.length > 0),
    restoreSettings: () =>
      isOtherSample(differences) || !step.answerKeys.length
        ? applyPreset(getQuestionPreset(lesson, number, seed))
        : updateSettings(differences),
  };
}
