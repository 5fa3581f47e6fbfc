/** The pruning path of the run on screen, and the subtree that is selected on it. */

import { batch, computed, effect, signal } from "@preact/signals";
import { findNode } from "../../components/tree-diagram/paths";
import type { FoldProgress, PruningPathData } from "../../generated/rpc";
import { METHODS } from "../../generated/schema";
import { callEngine } from "../../rpc/client";
import { run } from "../../state/lab";
import { isGestureActive, setting, settings, updateSettings } from "../../state/settings";
import { getFitSettings, type PartialSettings } from "../../utils/schema";
import { parsePrunedPaths, selectSubtree, sumOverLeaves } from "./subtree";

/** Pruning does not change the path, so a new alpha needs no call. */
const getPathKey = ({ alpha, pruned, ...rest }: PartialSettings): string => JSON.stringify(rest);

const settingsKey = computed(() => getPathKey(getFitSettings(settings.value)));
const runKey = computed(() => {
  const current = run.value;
  const isSingleTree = current && !METHODS[current.settings.method].isEnsemble;
  return isSingleTree ? getPathKey(current.request) : undefined;
});

const NO_FOLDS: FoldProgress = { foldErrors: [], validation: null };

const response = signal<{ key?: string; path?: PruningPathData; errorMessage?: string }>({});
export const path = computed(() => response.value.path);
export const folds = signal(NO_FOLDS);

/** Whether the response belongs to both the current settings and the run on screen. */
export const isPathCurrent = computed(
  () => response.value.key === settingsKey.value && response.value.key === runKey.value,
);
export const errorMessage = computed(() => isPathCurrent.value && response.value.errorMessage);
export const areFoldsPending = computed(
  () => folds.value.foldErrors.length < (path.value?.foldCount ?? 0),
);

/** Keeps the path current. Returns a function that stops doing so, and cancels the folds. */
export function subscribeToPath(): () => void {
  const requestKey = computed(() =>
    runKey.value === settingsKey.value ? runKey.value : undefined,
  );
  // A drag that changes the data would otherwise delay each refit by a whole path.
  const isDeferred = computed(() => isGestureActive.value && !isPathCurrent.value);
  return effect(() => {
    const key = requestKey.value;
    if (!key || isDeferred.value) return;
    if (key === response.peek().key && path.peek() && !areFoldsPending.peek()) return;
    const controller = new AbortController();
    const onValue = (value: PruningPathData | FoldProgress) =>
      batch(() => {
        if ("curve" in value) response.value = { key, path: value };
        folds.value = "curve" in value ? NO_FOLDS : value;
      });
    const options = { onValue, signal: controller.signal };
    callEngine("prune.stream_path", { settings: JSON.parse(key) }, options).catch(
      (error: Error) => {
        response.value = { key, errorMessage: error.message };
      },
    );
    return () => controller.abort();
  });
}

/** The alpha under the pointer during a drag. It becomes the setting on release. */
const draggedAlpha = signal<number | undefined>(undefined);
let isDragging = false;

export const alpha = computed(() => draggedAlpha.value ?? setting.alpha.value);
export const prunedPaths = computed(() => parsePrunedPaths(setting.pruned.value));

export function selectIndex(index: number): void {
  const value = path.peek()?.curve.alphas[index];
  if (isDragging) draggedAlpha.value = value;
  else updateSettings({ alpha: value || undefined });
}

export function setDragging(isPressed: boolean): void {
  isDragging = isPressed;
  const value = draggedAlpha.peek();
  if (isPressed || value === undefined) return;
  batch(() => {
    updateSettings({ alpha: value || undefined });
    draggedAlpha.value = undefined;
  });
}

/** The tree after pruning by alpha and then by hand. `index` is its position on the path. */
export const selection = computed(() => {
  if (!path.value) return undefined;
  const { curve, diagram, nodeAlphas, nodeTrainErrors, nodeTestErrors } = path.value;
  const currentAlpha = alpha.value;
  const prunedNodes = new Set(prunedPaths.value.map((nodePath) => findNode(diagram, nodePath)));
  const subtree = selectSubtree(
    diagram.left,
    (node) => nodeAlphas[node] > currentAlpha && !prunedNodes.has(node),
  );
  const index = curve.minAlphas.findLastIndex((minAlpha) => minAlpha <= currentAlpha);
  return {
    ...subtree,
    index,
    isPrunedByHand: subtree.leaves.some(
      (leaf) => prunedNodes.has(leaf) && nodeAlphas[leaf] > currentAlpha,
    ),
    trainError: sumOverLeaves(subtree, nodeTrainErrors),
    testError: sumOverLeaves(subtree, nodeTestErrors),
  };
});

export type Selection = NonNullable<typeof selection.value>;
