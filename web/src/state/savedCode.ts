/** The code that the user has typed. Each piece has its own key, so tabs overwrite no other piece. */

import { type Signal, signal } from "@preact/signals";
import { getStorageKey, readJson, writeJson } from "./storage";

/** True if the last edit could not be stored, and will be lost with the page. */
export const isCodeStorageDenied = signal(false);

const sourcesByKey = new Map<string, Signal<string | undefined>>();

export const getSavedCode = (id: string): string | undefined => getSourceSignal(id).value;

export function saveCode(id: string, source: string): void {
  getSourceSignal(id).value = source;
  isCodeStorageDenied.value = !writeJson("localStorage", getCodeKey(id), source);
}

/** An exercise's code in the course, which is separate from any assignment's answer. */
export const getPracticeCode = (exerciseId: string) => getSavedCode(`exercise:${exerciseId}`);

export const savePracticeCode = (exerciseId: string, source: string): void =>
  saveCode(`exercise:${exerciseId}`, source);

const getCodeKey = (id: string) => getStorageKey(`code:${id}`);

function readSource(key: string): string | undefined {
  const source = readJson("localStorage", key);
  return typeof source === "string" ? source : undefined;
}

function getSourceSignal(id: string): Signal<string | undefined> {
  const key = getCodeKey(id);
  const source = sourcesByKey.get(key) ?? signal(readSource(key));
  sourcesByKey.set(key, source);
  return source;
}

/** Adopts other tabs' edits, so that typing here continues their text and does not replace it. */
function reloadSources(): void {
  if (isCodeStorageDenied.peek()) return; // storage is older than this tab's text
  for (const [key, source] of sourcesByKey) source.value = readSource(key) ?? source.peek();
}

addEventListener("storage", reloadSources);
addEventListener("pageshow", reloadSources); // a page in the back-forward cache gets no events
