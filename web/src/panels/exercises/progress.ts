/** Which exercises the user has passed. Each has its own key, so tabs overwrite no other. */

import { signal } from "@preact/signals";
import { getStorageKey, readJson, writeJson } from "../../state/storage";

/** Also kept in memory, in case storage is denied. */
const passedIds = signal<string[]>([]);

const getProgressKey = (exerciseId: string) => getStorageKey(`exercise-passed:${exerciseId}`);

export const hasPassed = (exerciseId: string): boolean =>
  passedIds.value.includes(exerciseId) ||
  readJson("localStorage", getProgressKey(exerciseId)) === true;

export function recordPass(exerciseId: string): void {
  passedIds.value = [...passedIds.value, exerciseId];
  writeJson("localStorage", getProgressKey(exerciseId), true);
}
