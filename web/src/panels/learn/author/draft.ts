/** A lesson that is being written, with the fields of its file, and the edits that span steps. */

import type { StepOutline } from "../../../generated/rpc";
import type { Key, PartialSettings } from "../../../utils/schema";
import { applyChanges } from "../homework/questionSettings";

export type StepKind = StepOutline["kind"];

/** Fields that the editor has no input for, such as `often` and `runs`, are kept as they are. */
export interface DraftStep {
  id: string;
  kind?: StepKind;
  points?: number;
  setup?: PartialSettings;
  ask?: string;
  do?: string;
  result?: string;
  goal?: PartialSettings;
  free?: Key[];
  checks?: { that: string; hint?: string }[];
  choices?: { text: string; correct?: boolean; when?: string; why?: string }[];
  answer?: { equals: string; within?: number; label?: string; hint?: string };
  notes?: { text: string; when?: string }[];
  exercise?: string;
}

export interface Draft {
  id: string;
  title: string;
  summary: string;
  assignment?: boolean;
  feedback?: boolean;
  steps: DraftStep[];
}

/** Random, so that two teachers' lessons share neither samples nor saved answers. */
export const createLessonId = (): string =>
  `lesson-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;

export const createDraft = (): Draft => ({
  id: createLessonId(),
  title: "",
  summary: "",
  assignment: true,
  steps: [],
});

export function createStepId(steps: DraftStep[]): string {
  const numbers = steps.map(({ id }) => Number(/^q(\d{1,9})$/.exec(id)?.[1] ?? 0));
  return `q${Math.max(steps.length, ...numbers) + 1}`;
}

/** The step's own set-up, or the one that it inherits from the previous step and its goal. */
export function getStepSetup(steps: DraftStep[], index: number): PartialSettings {
  if (steps[index].setup || index === 0) return steps[index].setup ?? {};
  return applyChanges(getStepSetup(steps, index - 1), steps[index - 1].goal ?? {});
}

/** The steps at `indices`. One that follows another step than before keeps its set-up. */
export const selectSteps = (steps: DraftStep[], indices: number[]): DraftStep[] =>
  indices.map((index, position) =>
    indices[position - 1] === index - 1
      ? steps[index]
      : { ...steps[index], setup: getStepSetup(steps, index) },
  );
