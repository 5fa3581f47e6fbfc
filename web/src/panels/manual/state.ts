/** The hand-built tree, the selected node, and the engine's statistics of both. */

import { computed, effect, signal } from "@preact/signals";
import { METHODS } from "../../generated/schema";
import { hasSameFeatures } from "../../state/document";
import { run } from "../../state/lab";
import { isGestureActive, setting, settings } from "../../state/settings";
import type { PartialSettings } from "../../utils/schema";
import { createLatestRpc } from "./latestRpc";
import { filterSplits, formatSplits, parseSplits, resolvePath } from "./splits";

/** With more rows, the diagram's histograms would delay the figures, so they wait for a drag's end. */
const MAX_LIVE_DIAGRAM_ROWS = 5000;
const DRAG_PAUSE_MS = 100;

export const splits = computed(() => parseSplits(setting.splits.value));
export const selectedPath = computed(() => resolvePath(splits.value, setting.node.value));
export const selectedSplit = computed(() => splits.value.get(selectedPath.value));

/** The data set that was found without rows. Its map adds points until the user has finished. */
export const unfinishedData = signal("");
effect(() => {
  if (run.value?.header.trainRowCount === 0) unfinishedData.value = run.value.settings.data;
});
export const isAddingPoints = computed(() => unfinishedData.value === setting.data.value);

/** The displayed run, if it is a single tree's on training rows with the current features. */
export const treeRun = computed(() => {
  const current = isAddingPoints.value ? undefined : run.value;
  if (!current?.header.trainRowCount || METHODS[current.settings.method].isEnsemble) return;
  return hasSameFeatures(current.settings, settings.value) ? current : undefined;
});

const getTreeSettings = (splitsText = setting.splits.value): PartialSettings | undefined =>
  treeRun.value && { ...treeRun.value.request, splits: splitsText };

/** Drawing the diagram on every move would cost frames, so it waits for a pause in the drag. */
const pausedSplits = signal("");
effect(() => {
  const text = setting.splits.value;
  const timer = setTimeout(() => {
    pausedSplits.value = text;
  }, DRAG_PAUSE_MS);
  return () => clearTimeout(timer);
});

const treeRpc = createLatestRpc("manual.describe_tree", () => {
  const treeSettings = getTreeSettings();
  const isLarge = (treeRun.value?.header.trainRowCount ?? 0) > MAX_LIVE_DIAGRAM_ROWS;
  const isPaused = pausedSplits.value === setting.splits.value;
  const includesDiagram = !isGestureActive.value || (isPaused && !isLarge);
  return treeSettings && { settings: treeSettings, node: selectedPath.value, includesDiagram };
});

// Fitting CART would block the engine during the drag that draws a new split.
const greedyRpc = createLatestRpc("manual.score_greedy_tree", () => {
  const treeSettings = getTreeSettings("");
  if (!treeSettings || isGestureActive.value) return undefined;
  return { settings: treeSettings, leafCount: splits.value.size + 1 };
});

const scannedFeature = computed(
  () => selectedSplit.value?.feature ?? treeRun.value?.header.axisFeatures[0] ?? 0,
);

// The request holds only the ancestors' splits, so moving the selected split does not repeat it.
const scanRpc = createLatestRpc("manual.scan_node", () => {
  const [node, feature] = [selectedPath.value, scannedFeature.value];
  const ancestors = filterSplits(splits.value, (path) => path !== node && node.startsWith(path));
  const treeSettings = getTreeSettings(formatSplits(ancestors));
  if (!treeSettings || feature >= (treeRun.value?.header.features.length ?? 0)) return undefined;
  return { settings: treeSettings, node, feature };
});

/** A reply outlives its request, so that views do not flicker, but not a change of features. */
const dropStaleReply = <T extends { request: { settings: PartialSettings } }>(reply?: T) =>
  reply && treeRun.value && hasSameFeatures(reply.request.settings, treeRun.value.settings)
    ? reply
    : undefined;

export const description = computed(() => dropStaleReply(treeRpc.reply.value)?.value);

/** Why the tree does not apply to the data, if it does not. */
export const treeErrorMessage = computed(() =>
  treeRpc.isPending.value ? undefined : dropStaleReply(treeRpc.reply.value)?.errorMessage,
);

/** Greedy CART's score, once it has been fitted for the leaf count of `description`. */
export const greedyScore = computed(() => {
  const reply = dropStaleReply(greedyRpc.reply.value);
  return reply?.request.leafCount === description.value?.score.leafCount ? reply?.value : undefined;
});

/** The selected node's rows, along the feature of its split. */
export const nodeScan = computed(() => {
  const reply = dropStaleReply(scanRpc.reply.value);
  return reply?.request.node === selectedPath.value ? reply.value : undefined;
});

export const isBusy = computed(() =>
  [treeRpc, greedyRpc, scanRpc].map(({ isPending }) => isPending.value).includes(true),
);
