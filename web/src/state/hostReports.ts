/** What a lesson has to report to the page that embeds it. embed/results.ts posts it. */

import { signal } from "@preact/signals";

export interface LessonResult {
  lesson: string;
  isAssignment: boolean;
  /** `done` means passed in a lesson, and answered in an assignment. */
  steps: { id: string; points: number; done: boolean }[];
}

/** Any host page receives this, so it must hold no name and no answer. */
export const lessonResult = signal<LessonResult | undefined>(undefined);

/** The host page, if it has asked for submissions. Call `send` only on the student's click. */
export const submissionCollector = signal<
  { origin: string; send(fileName: string, text: string): void } | undefined
>(undefined);
