/** The current document as signals, and the actions that change it. */

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Settings } from "../generated/schema";
import { formatPlural } from "../utils/format";
import {
  ALL_SETTINGS,
  getFitKey,
  type Key,
  type PartialSettings,
  pickSettings,
  resolveSettings,
  TABLE_KEYS,
} from "../utils/schema";
import {
  type Example,
  invalidatesManualTree,
  type LabDocument,
  mergeSettings,
  openSettings,
  switchMethodFamily,
  unpinRound,
} from "./document";
import {
  createEntry,
  DATA_KEYS,
  EMPTY_HISTORY,
  pushEntry,
  stepHistory,
  type UndoEntry,
  type UndoHistory,
} from "./history";
import { notices, showNotice } from "./notices";

/** Settings that refer to rows, features, nodes or units of one data set. */
const DATA_REFERENCE_KEYS: Key[] = [
  "edits",
  "point",
  "shapfeature",
  "shapclass",
  "x",
  "y",
  "node",
  "cut",
  "pair",
  "whatif",
  "sort",
  "part",
  "pruned",
  "alpha",
  "positive",
  "threshold",
];

export const labDocument = signal<LabDocument>({ settings: {} });
export const undoHistory = signal(EMPTY_HISTORY);

/** Only the settings that were set explicitly, which is what a link holds. */
export const explicitSettings = computed(() => labDocument.value.settings);
export const settings = computed(() => resolveSettings(explicitSettings.value));

/** One signal per setting, so that a view re-renders only for the settings that it reads. */
export const setting = Object.fromEntries(
  ALL_SETTINGS.map(({ key }) => [key, computed(() => settings.value[key])]),
) as { [K in Key]: ReadonlySignal<Settings[K]> };

export const canUndo = computed(() => undoHistory.value.undo.length > 0);
export const canRedo = computed(() => undoHistory.value.redo.length > 0);

export const isPlaying = signal(false);

/** True during a drag or a paint stroke, which is one undo step and is refitted live. */
export const isGestureActive = signal(false);
let isGestureRecorded = false;

/** The method that the open lesson step asks for. Switching to it keeps depth and rate. */
export const lessonGoalMethod = signal<Settings["method"] | undefined>(undefined);

/** Changes some settings. `undefined` resets one to its default. */
export function updateSettings(changes: PartialSettings): void {
  const current = labDocument.peek();
  if (invalidatesManualTree(current.settings, changes)) {
    updateSettings({ ...changes, splits: undefined });
    notifyRemovedWork(["the hand-built tree"]);
    return;
  }
  const next =
    "method" in changes && changes.method !== lessonGoalMethod.peek()
      ? switchMethodFamily(current, changes)
      : { settings: mergeSettings(current.settings, changes) };
  // During playback `round` is the play position, not a pinned round.
  if (!isPlaying.peek()) next.settings = unpinRound(current.settings, next.settings, changes);
  const isDataChanged = DATA_KEYS.some((key) => current.settings[key] !== next.settings[key]);
  commitDocument({ ...current, ...next }, isDataChanged ? "data" : undefined);
}

/** Opens a link, experiment, lesson or example: settings that are not given take their defaults. */
export function replaceSettings(next: PartialSettings, example?: Example): void {
  const current = labDocument.peek();
  const hasChanged =
    getFitKey(current.settings) !== getFitKey(next) ||
    (["lesson", "versus", "splits"] as const).some((key) => current.settings[key] !== next[key]);
  commitDocument(openSettings(current, next, example), hasChanged ? "document" : undefined);
}

/** Selects other data, and clears the settings that referred to the previous data. */
export function replaceData(changes: PartialSettings): void {
  const previous = settings.peek();
  const merged = mergeSettings(explicitSettings.peek(), changes);
  if (getFitKey(merged) === getFitKey(previous)) return;
  const { data, table } = resolveSettings(merged);
  const isOtherTable = data !== previous.data || table !== previous.table;
  // The test share is the one table setting that means the same for every table.
  const tableKeys = isOtherTable ? TABLE_KEYS.filter((key) => key !== "split") : [];
  updateSettings({ ...pickSettings({}, [...DATA_REFERENCE_KEYS, ...tableKeys]), ...changes });
  if (previous.edits) {
    const editCount = formatPlural(previous.edits.split("~").length, "edit");
    const isTreeRemoved = previous.splits && !settings.peek().splits;
    notifyRemovedWork(isTreeRemoved ? [editCount, "the hand-built tree"] : [editCount]);
  }
}

export function notifyRemovedWork(descriptions: string[]): void {
  notifyWithUndo(`Removed ${descriptions.join(" and ")} that belonged to the previous data set.`);
}

/** Sets the document. With an `undoScope`, the previous one becomes an undo entry. */
export function commitDocument(next: LabDocument, undoScope?: UndoEntry["scope"]): void {
  batch(() => {
    if (undoScope && !isGestureRecorded) {
      undoHistory.value = pushEntry(undoHistory.peek(), createEntry(undoScope, labDocument.peek()));
      isGestureRecorded = isGestureActive.peek();
    }
    labDocument.value = next;
  });
}

export function beginGesture(): void {
  isGestureActive.value = true;
}

export function endGesture(): void {
  isGestureRecorded = false;
  isGestureActive.value = false;
}

export const undo = () => applyHistoryStep("undo");
export const redo = () => applyHistoryStep("redo");

function applyHistoryStep(direction: keyof UndoHistory): void {
  const entry = undoHistory.peek()[direction].at(-1);
  const next = stepHistory(direction, undoHistory.peek(), labDocument.peek());
  batch(() => {
    if (entry?.scope === "document") isPlaying.value = false;
    undoHistory.value = next.history;
    labDocument.value = next.document;
    notices.value = notices.peek().filter(({ undoEntry }) => !entry || undoEntry !== entry);
  });
}

/** Shows `message` with a button that undoes the latest undo step, and any made after it. */
export function notifyWithUndo(message: string): void {
  showNotice(message, undoHistory.peek().undo.at(-1));
}

export function undoThrough(entry: UndoEntry): void {
  batch(() => {
    while (undoHistory.peek().undo.includes(entry)) undo();
  });
}

const hiddenParts = computed(() => new Set(setting.hide.value.split(",")));

/** Whether a part of the lab, or a single control, is visible. A host page can hide any. */
export const isPartVisible = (part: string): boolean => !hiddenParts.value.has(part);
