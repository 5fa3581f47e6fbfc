/** Which assignment is being marked, and which answer is reopened in the lab. */

import { batch, computed, signal } from "@preact/signals";
import { callEngine } from "../../../rpc/client";
import {
  applyPreset,
  canReturnToOwnWork,
  navigateToPreset,
  openExample,
  returnToOwnWork,
} from "../../../state/ownWork";
import { updateSettings } from "../../../state/settings";
import type { PartialSettings } from "../../../utils/schema";
import { Gradebook } from "./gradebookState";
import type { StudentRow } from "./grades";
import { createStoredRecord } from "./storedRecord";

export interface AnswerAddress {
  fileId: string;
  questionIndex: number;
}

/** The file of each assignment that has been selected, by name, so that its marks stay reachable. */
export const savedAssignments = createStoredRecord<{ name: string; title: string; text: string }[]>(
  "assignments",
  [],
);

export const openGradebook = signal<Gradebook | undefined>(undefined);
export const selectedAnswer = signal<AnswerAddress | undefined>(undefined);

/** Rejects with the cause if `text` is not an assignment. */
export async function selectAssignment(text: string): Promise<void> {
  if (text === openGradebook.peek()?.assignmentText) return;
  const assignment = await callEngine("gradebook.describe_assignment", { assignmentText: text });
  const { name, title } = assignment;
  await savedAssignments.updateValue((saved) => [
    { name, title, text },
    ...saved.filter((other) => other.name !== name),
  ]);
  batch(() => {
    openGradebook.value = new Gradebook(assignment, text);
    selectedAnswer.value = undefined;
  });
}

/** It is an example of the lab's document, so Back, a reload and "Back to my work" all apply. */
export const reopenedAnswer = computed((): AnswerAddress | undefined => {
  if (openExample.value?.chapter !== "gradebook") return undefined;
  const [fileId, questionIndex] = openExample.value.title.split("/");
  return { fileId, questionIndex: Number(questionIndex) };
});

export function reopenAnswer({ file, grades }: StudentRow, questionIndex: number): void {
  const openPreset = reopenedAnswer.peek() ? applyPreset : navigateToPreset;
  selectedAnswer.value = { fileId: file.id, questionIndex };
  const { settings, exercise } = grades[questionIndex].mark;
  const editorSettings = exercise ? ({ panel: "exercises", exercise } as PartialSettings) : {};
  openPreset(
    { ...settings, ...editorSettings, guide: "gradebook" },
    { chapter: "gradebook", title: `${file.id}/${questionIndex}` },
  );
}

export function returnToGradebook(): void {
  batch(() => {
    if (canReturnToOwnWork.peek()) returnToOwnWork();
    else applyPreset({});
    updateSettings({ guide: "gradebook" });
  });
}
