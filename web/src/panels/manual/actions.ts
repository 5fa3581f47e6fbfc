/** The edits of the hand-built tree. Each is one change of the setting `splits`. */

import { batch, effect, signal } from "@preact/signals";
import { callEngine } from "../../rpc/client";
import { showNotice } from "../../state/notices";
import { setting, settings, updateSettings } from "../../state/settings";
import { selectNode } from "../../state/treeNode";
import { getFitSettings, type PartialSettings } from "../../utils/schema";
import { filterSplits, formatSplits, getSplitLimitMessage, type Split } from "./splits";
import { selectedPath, splits } from "./state";

export const isEditPending = signal(false);
/** Why the engine made no edit. The next change of the tree or the selection clears it. */
export const editErrorMessage = signal("");
effect(() => {
  void [setting.splits.value, selectedPath.value];
  editErrorMessage.value = "";
});

function commitSplits(text: string, path: string): void {
  batch(() => {
    updateSettings({ splits: text || undefined });
    selectNode(path);
  });
}

/** Gives the node at `path` this split, and selects it. The splits below it are kept. */
export function setSplit(path: string, split: Split): void {
  const limitMessage = getSplitLimitMessage(splits.peek(), path);
  if (limitMessage) showNotice(limitMessage);
  else commitSplits(formatSplits(new Map(splits.peek()).set(path, split)), path);
}

/** Makes the node at `path` a leaf. */
export function removeSplit(path: string): void {
  commitSplits(formatSplits(filterSplits(splits.peek(), (other) => !other.startsWith(path))), path);
}

export const applyBestSplit = (node: string) =>
  applyEngineEdit((settings) => callEngine("manual.apply_best_split", { settings, node }));

export const applyInitialSplit = (node: string, feature: number) =>
  applyEngineEdit((settings) =>
    callEngine("manual.apply_initial_split", { settings, node, feature }),
  );

export const completeTree = () =>
  applyEngineEdit((settings) => callEngine("manual.complete_tree", { settings }));

let latestEditId = 0;

/** Discards the reply if another edit was requested, or the tree or data changed, meanwhile. */
async function applyEngineEdit(requestSplits: (settings: PartialSettings) => Promise<string>) {
  const getRequest = () => ({ ...getFitSettings(settings.peek()), splits: setting.splits.peek() });
  const [editId, request] = [++latestEditId, getRequest()];
  const isCurrent = () =>
    editId === latestEditId && JSON.stringify(request) === JSON.stringify(getRequest());
  isEditPending.value = true;
  try {
    const text = await requestSplits(request);
    if (isCurrent()) commitSplits(text, selectedPath.peek());
  } catch (error) {
    if (isCurrent()) editErrorMessage.value = (error as Error).message;
  }
  if (editId === latestEditId) isEditPending.value = false;
}
