/** The user's table inside a saved experiment. This shape is part of the file format. */

import type { Settings } from "../generated/schema";
import { callEngine } from "../rpc/client";
import { getFitSettings, type PartialSettings } from "../utils/schema";
import { type ReadOptions, testFiles } from "./storedFiles";
import { getOpenTable, openFile } from "./tables";
import { openTestFile, storeTestFile } from "./testFile";

interface ExperimentFile {
  name: string;
  /** The file exactly as it was opened, or a CSV copy without the left-out columns. */
  base64: string;
}

export interface ExperimentTable extends ExperimentFile {
  options: ReadOptions;
  /** The file of test rows, for `holdout=file`. */
  test?: ExperimentFile;
}

const DAMAGED_MESSAGE = "The table in this file is damaged.";

const OPTION_TYPES: Record<string, string> = {
  header: "boolean",
  decimal: "string",
  day_first: "boolean",
  sheet: "string",
  encoding: "string",
  merge_case: "boolean",
  keep_na: "boolean",
  detect_missing: "boolean",
  detect_formats: "boolean",
  detect_structure: "boolean",
  allow_damaged: "boolean",
};

/** How many columns of the user's own table are neither a feature nor the target. */
export function countLeftOutColumns(settings: Settings): number {
  const file = getOpenTable(settings);
  const codes = file ? [...(settings.columns || file.columnCodes)] : [];
  return codes.filter((code, index) => /[a-z]/.test(code) && index + 1 !== settings.target).length;
}

/** The user's table, if it is in use, and the settings that differ for the stored copy. */
export async function serializeTable(
  settings: Settings,
  includeLeftOut: boolean,
  signal?: AbortSignal,
): Promise<{ table: ExperimentTable; settings: PartialSettings } | undefined> {
  const file = getOpenTable(settings);
  if (!file) return undefined;
  const { name, bytes, options } = file;
  const testFile = testFiles.peek().get(settings.testfile);
  if (includeLeftOut || !countLeftOutColumns(settings)) {
    const test = testFile && encodeFile(testFile.name, testFile.bytes);
    return { table: { ...encodeFile(name, bytes), options, test }, settings: {} };
  }
  const request = { settings: getFitSettings(settings), options };
  const copy = await callEngine("tables.redact_file", request, { signal });
  const encodeCopy = (name: string, csv: Uint8Array) =>
    encodeFile(name.replace(/\.xlsx$/i, ".csv"), csv);
  const test = testFile && copy.testCsv ? encodeCopy(testFile.name, copy.testCsv) : undefined;
  return {
    table: { ...encodeCopy(name, copy.csv), options: copy.options, test },
    settings: copy.settings,
  };
}

function encodeFile(name: string, bytes: Uint8Array): ExperimentFile {
  let binary = "";
  for (let start = 0; start < bytes.length; start += 8192) {
    binary += String.fromCharCode(...bytes.subarray(start, start + 8192));
  }
  return { name, base64: btoa(binary) };
}

/** Opens a stored table, and gives the settings that select it. Rejects with a message for the user. */
export async function restoreTable(
  stored: unknown,
  defaults: ReadOptions,
): Promise<PartialSettings> {
  const { options, test } = Object(stored) as ExperimentTable;
  if (!isReadOptions(options)) throw new Error(DAMAGED_MESSAGE);
  const [file, testFile] = [decodeFile(stored), test && decodeFile(test)];
  const { key } = await openFile({ ...file, options: { ...defaults, ...options } });
  const testfile = testFile && (await openTestFile(testFile.name, testFile.bytes));
  if (testfile) storeTestFile(testfile);
  return { data: "table", table: key, testfile };
}

function decodeFile(stored: unknown) {
  const { name, base64 } = Object(stored) as ExperimentFile;
  if (typeof name !== "string" || typeof base64 !== "string") throw new Error(DAMAGED_MESSAGE);
  let binary: string;
  try {
    binary = atob(base64);
  } catch {
    throw new Error(DAMAGED_MESSAGE);
  }
  return { name, bytes: new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index)) };
}

const isReadOptions = (options: unknown): boolean =>
  typeof options === "object" &&
  options !== null &&
  Object.entries(options).every(([key, value]) =>
    key === "missing" ? Array.isArray(value) : typeof value === OPTION_TYPES[key],
  );
