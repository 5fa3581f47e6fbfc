/** Undo and redo stacks, as pure functions. */

import { ALL_SETTINGS, type Key, PRESENTATION_KEYS, pickSettings } from "../utils/schema";
import { hasSameFeatures, type LabDocument, mergeSettings, unpinRound } from "./document";

const MAX_UNDO_ENTRIES = 200;

/** The data, and the tree built by hand on it. A change to any of these keys is an undo step. */
export const DATA_KEYS: Key[] = [
  ...ALL_SETTINGS.filter(
    ({ group, key }) => (group === "data" || group === "source") && !/^(method|x|y)$/.test(key),
  ).map(({ key }) => key),
  "splits",
];

/** The axes are feature numbers, so they are restored with the data that they index. */
const RESTORED_DATA_KEYS: Key[] = [...DATA_KEYS, "x", "y"];

export interface UndoEntry {
  /** "data" leaves the method as it is, so that one edit can be compared under several methods. */
  scope: "data" | "document";
  document: LabDocument;
}

export interface UndoHistory {
  undo: UndoEntry[];
  redo: UndoEntry[];
}

export const EMPTY_HISTORY: UndoHistory = { undo: [], redo: [] };

export function createEntry(scope: UndoEntry["scope"], document: LabDocument): UndoEntry {
  if (scope === "document") return { scope, document };
  return {
    scope,
    document: { settings: pickSettings(document.settings, [...RESTORED_DATA_KEYS, "alpha"]) },
  };
}

export const pushEntry = ({ undo }: UndoHistory, entry: UndoEntry): UndoHistory => ({
  undo: [...undo.slice(1 - MAX_UNDO_ENTRIES), entry],
  redo: [],
});

/** Restores the newest entry of the `direction` stack, and pushes its inverse on the other. */
export function stepHistory(
  direction: keyof UndoHistory,
  history: UndoHistory,
  document: LabDocument,
): { history: UndoHistory; document: LabDocument } {
  const entry = history[direction].at(-1);
  if (!entry) return { history, document };
  const opposite = direction === "undo" ? "redo" : "undo";
  return {
    history: {
      ...history,
      [direction]: history[direction].slice(0, -1),
      [opposite]: [...history[opposite], createEntry(entry.scope, document)],
    },
    document: restoreEntry(entry, document),
  };
}

function restoreEntry({ scope, document: saved }: UndoEntry, current: LabDocument): LabDocument {
  if (scope === "document") {
    const presentation = pickSettings(current.settings, [...PRESENTATION_KEYS, "guide"]);
    return { ...saved, settings: mergeSettings(saved.settings, presentation) };
  }
  // Alpha is in the target's units, so it returns with its data set, but not with a point edit.
  const unitKeys: Key[] = hasSameFeatures(saved.settings, current.settings) ? [] : ["alpha"];
  const data = pickSettings(saved.settings, [...RESTORED_DATA_KEYS, ...unitKeys]);
  const settings = unpinRound(current.settings, mergeSettings(current.settings, data), {});
  return { ...current, settings };
}

/** The newest entries of each stack whose JSON fits in `maxLength` characters in total. */
export function truncateHistory(history: UndoHistory, maxLength: number): UndoHistory {
  let remainingLength = maxLength;
  const truncateStack = (entries: UndoEntry[]) => {
    let start = entries.length;
    for (; start > 0; start--) {
      const length = JSON.stringify(entries[start - 1]).length;
      if (length > remainingLength) break;
      remainingLength -= length;
    }
    return entries.slice(start);
  };
  return { undo: truncateStack(history.undo), redo: truncateStack(history.redo) };
}
