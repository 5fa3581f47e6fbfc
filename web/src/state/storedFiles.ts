/** The user's files in IndexedDB. A file that cannot be written stays in memory instead. */

import { computed, signal } from "@preact/signals";
import { createStore, delMany, get, getMany, keys, setMany, update } from "idb-keyval";
import type { OpenFileRequest } from "../generated/rpc";
import type { PartialSettings } from "../utils/schema";
import { showNotice } from "./notices";
import { getStorageKey, isFramed } from "./storage";

/** The options of `read_table`. */
export type ReadOptions = OpenFileRequest["options"];

export interface TableFile {
  name: string;
  bytes: Uint8Array;
  options: ReadOptions;
}

export interface FileRecord {
  id: string;
  name: string;
  size: number;
  createdAt: number;
  /** Each reading of the file, by its value of the setting `table`. Empty for a second file. */
  tables: Record<string, { options: ReadOptions; choices: PartialSettings }>;
  /** The key in `tables` that was used last. */
  latestTableKey?: string;
}

const RECORD_PREFIX = "record:";
const BYTES_PREFIX = "bytes:";

/** Oldest first. */
export const fileRecords = signal<FileRecord[]>([]);
/** By file id: the bytes that are not in IndexedDB, because the write is pending or has failed. */
export const unsavedBytes = signal<ReadonlyMap<string, Uint8Array>>(new Map());
export const hasUnsavedFiles = computed(() => unsavedBytes.value.size > 0);

/** The files of test rows that are open, by key. Undefined if loading one has failed. */
export const testFiles = signal<ReadonlyMap<string, Omit<TableFile, "options"> | undefined>>(
  new Map(),
);

let store: ReturnType<typeof createStore> | undefined;

/** A framed lab has its own database, so a host page cannot reach the files opened outside it. */
function getStore() {
  store ??= createStore(getStorageKey(isFramed() ? "frame-files" : "files"), "files");
  return store;
}

let lastOperation: Promise<unknown> = Promise.resolve();

/** Runs operations in call order. Resolves to undefined if IndexedDB fails. */
function enqueue<T>(operation: () => Promise<T>): Promise<T | undefined> {
  const result = lastOperation.then(operation).catch(() => undefined);
  lastOperation = result;
  return result;
}

/** Reloads `fileRecords`, which other tabs may have changed. */
export const refreshFileRecords = () =>
  enqueue(async () => {
    const allKeys = await keys<string>(getStore());
    const recordKeys = allKeys.filter((key) => key.startsWith(RECORD_PREFIX));
    const stored = await getMany<FileRecord | undefined>(recordKeys, getStore());
    const unsaved = fileRecords.peek().filter(({ id }) => unsavedBytes.peek().has(id));
    fileRecords.value = [...stored, ...unsaved]
      .filter((record) => record !== undefined)
      .sort((first, second) => first.createdAt - second.createdAt);
  });

export function addFile(id: string, name: string, bytes: Uint8Array): Promise<void> {
  unsavedBytes.value = new Map(unsavedBytes.peek()).set(id, bytes);
  return enqueue(async () => {
    const record: FileRecord = { id, name, size: bytes.length, createdAt: Date.now(), tables: {} };
    fileRecords.value = [...fileRecords.peek(), record];
    try {
      const entries: [string, unknown][] = [
        [BYTES_PREFIX + id, bytes],
        [RECORD_PREFIX + id, record],
      ];
      await setMany(entries, getStore());
      releaseBytes(id);
    } catch {
      showNotice(
        `${name} could not be stored: this browser's storage is blocked or full. ` +
          "After a reload you will need to open it again.",
      );
    }
  });
}

export const readFileBytes = (id: string): Promise<Uint8Array | undefined> =>
  enqueue(async () => unsavedBytes.peek().get(id) ?? get(BYTES_PREFIX + id, getStore()));

/** The id of a candidate file with this name and content, so that a file is stored only once. */
export async function findFileId(
  name: string,
  bytes: Uint8Array,
  isCandidate: (record: FileRecord) => boolean,
): Promise<string | undefined> {
  for (const record of fileRecords.peek().filter(isCandidate)) {
    if (record.name !== name || record.size !== bytes.length) continue;
    const stored = await readFileBytes(record.id);
    if (stored?.every((byte, index) => byte === bytes[index])) return record.id;
  }
  return undefined;
}

/** Updates a record in one transaction, so that another tab's changes to it are kept. */
export const updateFileRecord = (id: string, transform: (record: FileRecord) => FileRecord) =>
  enqueue(async () => {
    fileRecords.value = fileRecords
      .peek()
      .map((record) => (record.id === id ? transform(record) : record));
    if (unsavedBytes.peek().has(id)) return;
    // The record is undefined if another tab has removed the file.
    await update(RECORD_PREFIX + id, (record) => record && transform(record), getStore());
  });

export const deleteFile = (id: string) =>
  enqueue(async () => {
    if (!unsavedBytes.peek().has(id)) {
      await delMany([RECORD_PREFIX + id, BYTES_PREFIX + id], getStore());
    }
    fileRecords.value = fileRecords.peek().filter((record) => record.id !== id);
    releaseBytes(id);
  });

function releaseBytes(id: string): void {
  unsavedBytes.value = new Map([...unsavedBytes.peek()].filter(([other]) => other !== id));
}
