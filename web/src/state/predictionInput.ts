/** The Predict panel's files, which survive a reload. Each data set has its own file to predict. */

import { batch, computed, effect, signal } from "@preact/signals";
import { setting } from "./settings";
import { createRandomId } from "./storage";
import {
  addFile,
  deleteFile,
  fileRecords,
  type ReadOptions,
  readFileBytes,
  type TableFile,
} from "./storedFiles";

export type PredictionReferences = Record<
  string,
  { id: string; name: string; options: ReadOptions } | undefined
>;

/** By the key of a `createStoredInput`. Saved with the session; the bytes are in `storedFiles`. */
export const predictionReferences = signal<PredictionReferences>({});

/** The file that is stored under the current value of `getKey`. */
export function createStoredInput(getKey: () => string) {
  const key = computed(getKey);
  const reference = computed(() => predictionReferences.value[key.value]);
  const loadedFile = signal<{ id: string; bytes: Uint8Array } | undefined>(undefined);

  const currentFile = computed((): TableFile | undefined => {
    const [current, loaded] = [reference.value, loadedFile.value];
    if (!current || current.id !== loaded?.id) return undefined;
    return { name: current.name, bytes: loaded.bytes, options: current.options };
  });

  /** Replaces the file or, given undefined, deletes it. */
  function setFile(file: TableFile | undefined): void {
    const previous = reference.peek();
    const isSameFile = previous && file && file.bytes === currentFile.peek()?.bytes;
    const id = isSameFile ? previous.id : createRandomId();
    batch(() => {
      if (!isSameFile) {
        if (previous) deleteFile(previous.id);
        if (file) addFile(id, file.name, file.bytes);
      }
      loadedFile.value = file && { id, bytes: file.bytes };
      predictionReferences.value = {
        ...predictionReferences.peek(),
        [key.peek()]: file && { id, name: file.name, options: file.options },
      };
    });
  }

  /** Loads the bytes of the referenced file, and releases them when it is removed from storage. */
  function followStorage(): () => void {
    const storedId = computed(
      () => fileRecords.value.find(({ id }) => id === reference.value?.id)?.id,
    );
    return effect(() => {
      const id = storedId.value;
      if (!id) return;
      if (loadedFile.peek()?.id !== id) {
        readFileBytes(id).then((bytes) => {
          if (bytes && storedId.peek() === id) loadedFile.value = { id, bytes };
        });
      }
      return () => {
        if (loadedFile.peek()?.id === id) loadedFile.value = undefined;
      };
    });
  }

  return { currentFile, setFile, followStorage };
}

export const {
  currentFile: predictionInput,
  setFile: setPredictionInput,
  followStorage: followPredictionInput,
} = createStoredInput(() => setting.table.value || setting.data.value);
