/** A signal that is saved in localStorage on every change, and follows the other tabs. */

import { signal } from "@preact/signals";
import { getStorageKey, readJson, writeJson } from "../../state/storage";

export function createStoredValue<T>(name: string, parseValue: (stored: unknown) => T) {
  const key = getStorageKey(name);
  const readValue = () => parseValue(readJson("localStorage", key));
  const current = signal(readValue());
  /** False while storage is denied or full: the value then lasts as long as the page. */
  const isSaved = signal(true);
  window.addEventListener("storage", (event) => {
    if (event.key === key) current.value = readValue();
  });
  function setValue(value: T): void {
    current.value = value;
    isSaved.value = writeJson("localStorage", key, value);
  }
  return { current, isSaved, setValue };
}
