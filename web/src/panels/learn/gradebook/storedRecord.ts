/** A signal that is saved in IndexedDB, which has room for a class's files, and follows other tabs. */

import { signal } from "@preact/signals";
import { createStore, get, update } from "idb-keyval";
import { getStorageKey, isFramed } from "../../../state/storage";

/** A framed lab has its own database, like its tables. */
const DATABASE_NAME = getStorageKey(isFramed() ? "frame-gradebook" : "gradebook");

/** True once a write has failed. The values then last as long as the page. */
export const hasStorageFailed = signal(false);

let store: ReturnType<typeof createStore> | undefined;

function getStore() {
  store ??= createStore(DATABASE_NAME, "records");
  return store;
}

export function createStoredRecord<T>(key: string, initial: T) {
  const current = signal(initial);
  const isLoaded = signal(false);
  const channel = new BroadcastChannel(`${DATABASE_NAME}:${key}`);
  let lastOperation = Promise.resolve();

  function enqueueLoad(): void {
    lastOperation = lastOperation.then(async () => {
      try {
        if (!hasStorageFailed.peek()) current.value = (await get<T>(key, getStore())) ?? initial;
      } catch {
        hasStorageFailed.value = true;
      }
      isLoaded.value = true;
    });
  }

  /** `transform` is applied to the stored value in one transaction, which keeps another tab's. */
  function updateValue(transform: (value: T) => T): Promise<void> {
    lastOperation = lastOperation.then(async () => {
      let next = transform(current.peek());
      try {
        if (!hasStorageFailed.peek()) {
          await update<T>(key, (stored) => (next = transform(stored ?? initial)), getStore());
          channel.postMessage(null);
        }
      } catch {
        hasStorageFailed.value = true;
      }
      current.value = next;
    });
    return lastOperation;
  }

  channel.onmessage = enqueueLoad;
  enqueueLoad();
  return { current, isLoaded, updateValue };
}
