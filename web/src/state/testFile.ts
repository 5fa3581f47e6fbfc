/** A second file that holds a table's test rows. The setting `testfile` is its stored file's id. */

import { callEngine, removeReplayedCall } from "../rpc/client";
import { setting } from "./settings";
import { createRandomId } from "./storage";
import {
  addFile,
  fileRecords,
  findFileId,
  readFileBytes,
  refreshFileRecords,
  testFiles,
} from "./storedFiles";

/** Tells these files from prediction inputs, which are deleted when they are replaced. */
const ID_PREFIX = "test-";

/** The same as a table's, so that `closeFile` closes either. */
const getReplayKey = (key: string) => `table ${key}`;

/** Sends a file to the engine, and returns the value of `testfile` that selects it. */
export async function openTestFile(name: string, bytes: Uint8Array): Promise<string> {
  const storedId = await findFileId(name, bytes, ({ id }) => id.startsWith(ID_PREFIX));
  const key = storedId ?? ID_PREFIX + createRandomId();
  await sendTestFile(key, name, bytes);
  return key;
}

/** Stores an open file, once the settings are about to use it. */
export function storeTestFile(key: string): void {
  const file = testFiles.peek().get(key);
  if (file && !fileRecords.peek().some(({ id }) => id === key)) addFile(key, file.name, file.bytes);
}

/** Opens a stored file, or records that this browser does not have it. */
export async function loadTestFile(key: string): Promise<void> {
  await refreshFileRecords();
  const record = fileRecords.peek().find(({ id }) => id === key);
  const bytes = await readFileBytes(key);
  if (record && bytes) await sendTestFile(key, record.name, bytes).catch(() => {});
  if (!testFiles.peek().has(key)) testFiles.value = new Map(testFiles.peek()).set(key, undefined);
}

/** Closes every other test file but the one in use. */
async function sendTestFile(key: string, name: string, bytes: Uint8Array): Promise<void> {
  const replayKey = getReplayKey(key);
  await callEngine("tables.open_test_file", { key, attachment: bytes }, { replayKey });
  const files = new Map(testFiles.peek()).set(key, { name, bytes });
  for (const other of files.keys()) {
    if (other === key || other === setting.testfile.peek()) continue;
    files.delete(other);
    removeReplayedCall(getReplayKey(other));
    callEngine("tables.close_file", { key: other });
  }
  testFiles.value = files;
}
