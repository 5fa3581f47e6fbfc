/** The available lessons: the built-in ones, those exported with the site, and one from a link. */

import { batch, computed, signal } from "@preact/signals";
import type { LessonOutline } from "../../../generated/rpc";
import { callEngine } from "../../../rpc/client";
import { lessonResult } from "../../../state/hostReports";
import { showNotice } from "../../../state/notices";
import { navigateToPreset } from "../../../state/ownWork";
import { explicitSettings, setting, updateSettings } from "../../../state/settings";
import { findNextStep, getStepSettings, isPassed, recordPass } from "./progress";
import { decodeSource } from "./source";

interface Library {
  outlines: LessonOutline[];
  /** The files that are not built in: the site's, then the link's. */
  siteLessons: unknown[];
  /** The setting `source` that this was loaded for, and why it could not be opened. */
  source: string;
  sourceError?: string;
}

const loadedLibrary = signal<Library | undefined>(undefined);

/** Undefined while it loads. */
export const library = computed(() =>
  loadedLibrary.value?.source === setting.source.value ? loadedLibrary.value : undefined,
);

/** Without the built-in assignments, which the unit's page lists. */
export const listedLessons = computed(() =>
  library.value?.outlines.filter((lesson) => !(lesson.isBuiltIn && lesson.isAssignment)),
);

/** Incremented when a lesson or step is started, which resets the step's answers. */
export const lessonAttemptCount = signal(0);

async function loadOutlines(siteLessons: unknown[]) {
  const { lessons } = await callEngine("lessons.list_lessons", { siteLessons });
  return { siteLessons, outlines: lessons };
}

/** A missing or invalid lessons.json is reported, and leaves the built-in lessons available. */
const fetchSiteLibrary = () =>
  fetch("lessons.json")
    .then((response) => response.json())
    .then(loadOutlines)
    .catch((error: Error) => {
      showNotice(`This site's own lessons (lessons.json) could not be opened. ${error.message}`);
      return loadOutlines([]);
    });

let siteLibrary = fetchSiteLibrary();

async function loadLibrary(source: string): Promise<void> {
  const name = `${setting.lesson.peek()}.toml`;
  let next: Library = { ...(await siteLibrary), source };
  try {
    if (source) {
      const file = { name, text: await decodeSource(source) };
      next = { ...(await loadOutlines([...next.siteLessons, file])), source };
    }
  } catch (error) {
    next.sourceError = (error as Error).message;
  }
  if (source === setting.source.peek()) loadedLibrary.value = next;
}

setting.source.subscribe(loadLibrary);

export function fetchLibrary(): void {
  siteLibrary = fetchSiteLibrary();
  loadLibrary(setting.source.peek());
}

/** The text of a listed lesson's file. */
export async function fetchLessonText(lessonName: string): Promise<string> {
  const request = { siteLessons: library.peek()?.siteLessons ?? [], lessonName };
  return (await callEngine("homework.get_lesson_source", request)).text;
}

/** Records that the student passed step `number`, and reports the result to a host page. */
export function passStep(name: string, number: number): void {
  recordPass(name, number, explicitSettings.peek());
  const steps = library.peek()?.outlines.find((lesson) => lesson.name === name)?.steps ?? [];
  lessonResult.value = {
    lesson: name,
    isAssignment: false,
    steps: steps.map(({ id, points }, i) => ({ id, points, done: Boolean(isPassed(name, i + 1)) })),
  };
}

/** Opens a lesson at its first unfinished step, or from the start if it has none. */
export function startLesson(lesson: LessonOutline): void {
  const { edits, ...settings } = getStepSettings(lesson, findNextStep(lesson));
  const { start } = lesson.steps[(settings.step ?? 1) - 1];
  batch(() => {
    navigateToPreset({ ...settings, edits: start.edits });
    // A separate undo step, so that Undo removes the stored edits without leaving the lesson.
    updateSettings({ edits });
    lessonAttemptCount.value++;
  });
}
