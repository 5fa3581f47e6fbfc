/** A student's name and answers, for each lesson. Changing the name keeps the answers. */

import type { PartialSettings } from "../../../utils/schema";
import { createStoredValue } from "../storedValue";

/** An entry of a submission's `answers`. Mirrors StudentAnswer in lessons/questions.py. */
export interface Answer {
  choice?: string;
  number?: string;
  settings?: PartialSettings;
  code?: string;
  text?: string;
}

interface StudentWork {
  student: string;
  /** By step id. */
  answers: Record<string, Answer | undefined>;
}

const stores = new Map<string, ReturnType<typeof createStoredValue<StudentWork>>>();

export function getWorkStore(lessonName: string) {
  const store =
    stores.get(lessonName) ??
    createStoredValue(`answers:${lessonName}`, (stored): StudentWork => {
      const { student, answers } = Object(stored);
      return { student: String(student ?? ""), answers: Object(answers) };
    });
  stores.set(lessonName, store);
  return store;
}

export function getAnswer(lessonName: string, stepId: string): Answer {
  const { answers } = getWorkStore(lessonName).current.value;
  return (Object.hasOwn(answers, stepId) && answers[stepId]) || {};
}

export function updateWork(lessonName: string, changes: Partial<StudentWork>): void {
  const store = getWorkStore(lessonName);
  store.setValue({ ...store.current.peek(), ...changes });
}

export function updateAnswer(lessonName: string, stepId: string, changes: Answer): void {
  const { answers } = getWorkStore(lessonName).current.peek();
  const answer = { ...getAnswer(lessonName, stepId), ...changes };
  updateWork(lessonName, { answers: { ...answers, [stepId]: answer } });
}

export const isAnswered = ({ settings = {}, ...texts }: Answer): boolean =>
  Object.keys(settings).length > 0 || Object.values(texts).some((text) => text.trim());
