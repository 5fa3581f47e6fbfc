/** What the panel and its maps share: the two runs, and the round on show. */

import { computed, signal } from "@preact/signals";
import { useRpc } from "../../components/common/useRpc";
import type { ExerciseResult, ExerciseRun, ExerciseText, ReferenceRun } from "../../generated/rpc";
import type { Run } from "../../rpc/run";
import { setting } from "../../state/settings";

/** The solution's run, and the lab's run whose data it fitted. */
export const reference = signal<(ReferenceRun & { base: Run }) | undefined>(undefined);

/** The last result, with the `getRunKey` of its exercise and data. */
export const attempt = signal<(ExerciseResult & { key: string }) | undefined>(undefined);

/** From 1. Infinity selects the last round. */
export const selectedRound = signal(Number.POSITIVE_INFINITY);

export const getRunKey = (exerciseId: string, base: Run | undefined): string =>
  JSON.stringify([exerciseId, base?.request]);

/** The student's run, while it is for the same exercise and data as the reference. */
export const studentRun = computed((): ExerciseRun | undefined => {
  const key = reference.value && getRunKey(reference.value.exerciseId, reference.value.base);
  return (attempt.value?.key === key && attempt.value?.run) || undefined;
});

export const roundCount = computed(() => reference.value?.run?.rounds.length ?? 0);
export const shownRound = computed(() => Math.min(selectedRound.value, roundCount.value));

export function selectRound(round: number): void {
  selectedRound.value = Math.max(1, Math.round(round));
}

export function useCourse() {
  const { value, errorMessage } = useRpc("exercises.get_course", {});
  const exercises = value?.exercises ?? [];
  const exercise: ExerciseText | undefined =
    exercises.find(({ id }) => id === setting.exercise.value) ?? exercises[0];
  return { exercises, exercise, errorMessage };
}
