/** Converts between a draft and the TOML text of its lesson file. */

import { parse, stringify } from "smol-toml";
import { createLessonId, type Draft } from "./draft";

const LESSON_VERSION = 2; // mirrors lessons/parser.py

const TEXT_FIELDS = /^(title|summary|ask|do|result|text|when|why|that|hint|label|equals|exercise)$/;

/** An input that is left empty is an absent field. */
const omitBlankField = (key: string, value: unknown) =>
  typeof value === "string" && TEXT_FIELDS.test(key) && !value.trim() ? undefined : value;

export function formatDraft(draft: Draft): string {
  // Students get their own seeds. The draft keeps the teacher's, in case it becomes a lesson.
  const steps = draft.steps.map((step) =>
    draft.assignment && step.setup ? { ...step, setup: { ...step.setup, seed: undefined } } : step,
  );
  const file = { version: LESSON_VERSION, ...draft, steps };
  return stringify(JSON.parse(JSON.stringify(file, omitBlankField)));
}

/** `text` must be a file that the engine has parsed. */
export function parseDraft(text: string): Draft {
  const { version, ...file } = parse(text) as unknown as Draft & { version?: number };
  // Answers are stored by step id, so the default ids must not change when steps are reordered.
  const steps = file.steps.map((step, index) => ({ ...step, id: step.id ?? String(index + 1) }));
  return { ...file, id: file.id ?? createLessonId(), steps };
}
