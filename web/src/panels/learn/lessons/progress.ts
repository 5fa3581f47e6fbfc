/** Which lesson steps have been passed. Where storage is denied, it lasts as long as the page. */

import { signal } from "@preact/signals";
import type { LessonOutline } from "../../../generated/rpc";
import { mergeSettings } from "../../../state/document";
import { DATA_KEYS } from "../../../state/history";
import { getStorageKey, readJson, writeJson } from "../../../state/storage";
import { type PartialSettings, parseSettings, pickSettings } from "../../../utils/schema";

/** A signal of a JSON object in localStorage, keyed by lesson name and shared between tabs. */
function createLessonStore<T>(name: string, parseValue: (value: unknown) => T) {
  const key = getStorageKey(name);
  const readValues = (): Record<string, T | undefined> =>
    Object.fromEntries(
      Object.entries(Object(readJson("localStorage", key))).map(([lesson, value]) => [
        lesson,
        parseValue(value),
      ]),
    );
  const values = signal(readValues());
  window.addEventListener("storage", (event) => {
    if (event.key === key) values.value = readValues();
  });
  function writeValues(next: Record<string, T | undefined>): void {
    values.value = next;
    writeJson("localStorage", key, next);
  }
  return { values, writeValues };
}

/** The numbers, from 1, of the passed steps. This is the version 1 format. */
const passedSteps = createLessonStore("lessons", (steps): number[] =>
  Array.isArray(steps) ? steps : [],
);
/** The edits, and the sample they were made on, with which a step was last passed. */
const editedData = createLessonStore("lesson-data", (settings) => parseSettings(Object(settings)));

export function recordPass(lesson: string, step: number, settings: PartialSettings): void {
  const progress = passedSteps.values.peek();
  passedSteps.writeValues({ ...progress, [lesson]: [...new Set(progress[lesson]).add(step)] });
  if (!settings.edits) return;
  editedData.writeValues({
    ...editedData.values.peek(),
    [lesson]: pickSettings(settings, DATA_KEYS),
  });
}

export function clearProgress(): void {
  passedSteps.writeValues({});
  editedData.writeValues({});
}

export const isPassed = (lesson: string, step: number) =>
  passedSteps.values.value[lesson]?.includes(step);

export const countPassedSteps = ({ name, steps }: LessonOutline): number =>
  steps.filter((_, index) => isPassed(name, index + 1)).length;

/** The number of the first step that is not passed, or 1 if all are. */
export const findNextStep = ({ name, steps }: LessonOutline): number =>
  steps.findIndex((_, index) => !isPassed(name, index + 1)) + 1 || 1;

/**
 * The settings that open `step`. A step about the user's edits gets the stored ones; if there
 * are none, the lesson opens at the earlier step that asks for them.
 */
export function getStepSettings(lesson: LessonOutline, step: number): PartialSettings {
  const { start, needsEdits } = lesson.steps[step - 1];
  const data = needsEdits ? editedData.values.peek()[lesson.name] : undefined;
  if (needsEdits && !data?.edits && step > 1) return getStepSettings(lesson, step - 1);
  return mergeSettings(start, { ...data, lesson: lesson.name, step });
}
