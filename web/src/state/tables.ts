/** The user's tables: opened in the engine on demand, and stored once the settings use them. */

import { computed, effect, signal, untracked } from "@preact/signals";
import type { TableDefaults } from "../generated/rpc";
import { callEngine, removeReplayedCall, restartEngine } from "../rpc/client";
import { type PartialSettings, pickSettings, TABLE_KEYS } from "../utils/schema";
import { showNotice } from "./notices";
import { explicitSettings, replaceData, setting } from "./settings";
import { createRandomId } from "./storage";
import {
  addFile,
  deleteFile,
  type FileRecord,
  fileRecords,
  findFileId,
  readFileBytes,
  refreshFileRecords,
  type TableFile,
  testFiles,
  updateFileRecord,
} from "./storedFiles";

/** Inactive tables stay open within these limits. Each takes about 3 times its file size. */
const MAX_INACTIVE_TABLES = 3;
const MAX_INACTIVE_BYTES = 20_000_000;

export interface OpenedTable extends TableDefaults {
  /** The value of the setting `table`. */
  key: string;
}

/** The tables that are open in the engine, by key. */
export const openTables = signal<ReadonlyMap<string, TableFile & OpenedTable>>(new Map());

/** The open table that these settings use, if any. */
export const getOpenTable = ({
  data,
  table,
}: PartialSettings): (TableFile & OpenedTable) | undefined =>
  data === "table" ? openTables.value.get(table ?? "") : undefined;

export const findTableRecord = (key: string): FileRecord | undefined =>
  fileRecords.value.find(({ tables }) => Object.hasOwn(tables, key));

/** The key in use, once loading it from storage has failed. */
const unavailableKey = signal("");

const keyToLoad = computed(() => {
  const key = setting.table.value;
  return openTables.value.has(key) || key === unavailableKey.value ? "" : key;
});

const testKeyToLoad = computed(() =>
  testFiles.value.has(setting.testfile.value) ? "" : setting.testfile.value,
);

/** True while the settings name a file that is being loaded, which a fit must wait for. */
export const isTableLoading = computed(() => Boolean(keyToLoad.value || testKeyToLoad.value));

/** Has the engine read a file. Settings can then use it as `{ data: "table", table: key }`. */
export const openFile = (file: TableFile, abortSignal?: AbortSignal): Promise<OpenedTable> =>
  openTable(createRandomId(), file, abortSignal);

async function openTable(key: string, file: TableFile, abortSignal?: AbortSignal) {
  if (isLarge(file)) releaseEngineMemory();
  const opened = await callEngine(
    "tables.open_file",
    { key, options: file.options, attachment: file.bytes },
    { replayKey: `table ${key}`, signal: abortSignal },
  );
  openTables.value = new Map(openTables.peek()).set(key, { ...file, ...opened, key });
  evictInactiveTables();
  return { key, ...opened };
}

const isLarge = ({ bytes }: TableFile) => bytes.length > MAX_INACTIVE_BYTES;
let hasReadLargeFile = false;

/**
 * Gives each large file after the first a new worker, since two do not fit in one. The earlier
 * tables stay open for the page, and the engine reads one again if a request has its key.
 */
function releaseEngineMemory(): void {
  const canLoadWorker = navigator.onLine || navigator.serviceWorker?.controller;
  if (hasReadLargeFile && canLoadWorker) {
    const tables = [...openTables.peek().values()].filter(isLarge);
    restartEngine(Object.fromEntries(tables.map(({ key }) => [`table ${key}`, key])));
  }
  hasReadLargeFile = true;
}

/** Closes a table in the engine. If it is stored, it is reopened when the settings name it. */
export function closeFile(key: string): void {
  removeReplayedCall(`table ${key}`);
  openTables.value = new Map([...openTables.peek()].filter(([other]) => other !== key));
  callEngine("tables.close_file", { key });
}

/** Never closes the table in use or the one opened last. */
function evictInactiveTables(): void {
  const earlier = [...openTables.peek().values()].slice(0, -1);
  const inactive = earlier.filter(({ key }) => key !== setting.table.peek());
  const capacity = { tables: MAX_INACTIVE_TABLES, bytes: MAX_INACTIVE_BYTES };
  for (const { key, bytes } of inactive.reverse()) {
    if (capacity.tables && bytes.length <= capacity.bytes) {
      capacity.tables--;
      capacity.bytes -= bytes.length;
    } else closeFile(key);
  }
}

/** Selects a stored table, with the choices that were last made for it. */
export function selectStoredTable(key: string): void {
  const choices = findTableRecord(key)?.tables[key].choices;
  replaceData({ ...pickSettings({}, TABLE_KEYS), ...choices, data: "table", table: key });
}

/** Deletes a file from the browser and the engine. If it is in use, selects the default data. */
export function removeStoredFile({ id, tables }: FileRecord): void {
  if (Object.hasOwn(tables, setting.table.peek()))
    replaceData({ data: undefined, task: undefined });
  if (id === setting.testfile.peek()) replaceData({ holdout: undefined, testfile: undefined });
  Object.keys(tables).forEach(closeFile);
  if (testFiles.peek().has(id)) {
    closeFile(id);
    testFiles.value = new Map(testFiles.peek()).set(id, undefined);
  }
  deleteFile(id);
}

/** Keeps the engine and storage in step with the setting `table`. Returns a function to stop. */
export function followTables(): () => void {
  refreshFileRecords();
  addEventListener("focus", refreshFileRecords);
  const choicesJson = computed(() =>
    JSON.stringify({
      ...pickSettings(explicitSettings.value, TABLE_KEYS),
      task: setting.task.value,
    }),
  );
  const activeFile = computed(() => openTables.value.get(setting.table.value));
  let lastSave = Promise.resolve();
  const disposers = [
    setting.table.subscribe(() => {
      unavailableKey.value = "";
    }),
    effect(() => {
      const key = keyToLoad.value;
      if (!key) return;
      const controller = new AbortController();
      loadTable(key, controller.signal);
      return () => controller.abort();
    }),
    testKeyToLoad.subscribe((key) => {
      if (key) import("./testFile").then(({ loadTestFile }) => loadTestFile(key));
    }),
    effect(() => {
      const file = activeFile.value;
      if (!file) return;
      const choices: PartialSettings = JSON.parse(choicesJson.value);
      lastSave = lastSave.then(() => saveTable(file, choices));
      untracked(evictInactiveTables);
    }),
    () => removeEventListener("focus", refreshFileRecords),
  ];
  return () => {
    for (const dispose of disposers) dispose();
  };
}

async function loadTable(key: string, abortSignal: AbortSignal): Promise<void> {
  await refreshFileRecords();
  const record = findTableRecord(key);
  const bytes = record && (await readFileBytes(record.id));
  if (record && bytes) {
    const { name, tables } = record;
    await openTable(key, { name, bytes, options: tables[key].options }, abortSignal).catch(
      (error: Error) => showNotice(`${name} could not be reopened. ${error.message}`),
    );
  }
  if (!abortSignal.aborted && !openTables.peek().has(key)) unavailableKey.value = key;
}

/** The file id of each table key that this page has saved. */
const savedFileIds = new Map<string, string>();

async function saveTable(
  { key, name, bytes, options }: TableFile & OpenedTable,
  choices: PartialSettings,
) {
  // A saved key keeps its id, so a file that another tab has removed is not stored again.
  let id =
    savedFileIds.get(key) ??
    findTableRecord(key)?.id ??
    (await findFileId(name, bytes, (record) => Boolean(record.latestTableKey)));
  if (!id) {
    id = createRandomId();
    addFile(id, name, bytes);
  }
  savedFileIds.set(key, id);
  await updateFileRecord(id, (record) => ({
    ...record,
    tables: { ...record.tables, [key]: { options, choices } },
    latestTableKey: key,
  }));
}
