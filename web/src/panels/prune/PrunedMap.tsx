/** The map of the selected subtree, drawn from the pruning path without a refit. */

import { computed } from "@preact/signals";
import { sumBoxes } from "../../canvas/box-grid";
import { MapStage } from "../../components/map/MapStage";
import type { LeafMap } from "../../generated/rpc";
import type { Round, Run } from "../../rpc/run";
import { run } from "../../state/lab";
import { isPathCurrent, path, type Selection, selection } from "./state";

const preview = computed(() => {
  if (!isPathCurrent.value || !run.value || !path.value || !selection.value) return undefined;
  return buildPreview(run.value, path.value.leafMap, selection.value);
});

export const PrunedMap = () => <MapStage preview={preview.value} />;

/** A copy of `base` whose last round is the subtree. */
function buildPreview(base: Run, leafMap: LeafMap, subtree: Selection) {
  const { nodeValues, boxes, regionLeaves, regionShares, pointLeaves } = leafMap;
  const channelCount = nodeValues.length / subtree.representatives.length;
  const getValues = (leaves: Int32Array, shares?: Float64Array) =>
    new Float32Array(leaves.length * channelCount).map((_, i) => {
      const region = Math.floor(i / channelCount);
      const node = subtree.representatives[leaves[region]];
      return nodeValues[node * channelCount + (i % channelCount)] * (shares?.[region] ?? 1);
    });
  const values = getValues(regionLeaves, regionShares);
  const { kind, gridShape } = base.header;
  let lastRound: Round = { ensembleGrid: values, predictions: getValues(pointLeaves) };
  if (boxes && kind === "classes") lastRound = { boxes, boxValues: values };
  else if (boxes) lastRound = { ensembleGrid: sumBoxes(boxes, values, gridShape) };
  const round = subtree.depth;
  const createCurve = (error: number) => new Float64Array(round + 1).fill(error);
  const error = { train: createCurve(subtree.trainError), test: createCurve(subtree.testError) };
  const previewRun: Run = {
    ...base,
    // The map's raster is cached by the header's identity.
    header: { ...base.header },
    rounds: [...Array<Round>(round).fill(base.rounds[0]), lastRound],
    curves: { error, loss: {} },
    lastReceivedRound: round,
  };
  return { run: previewRun, round };
}
