/** The map of the hand-built tree, on which splits are drawn and dragged. */

import { useMemo, useRef } from "preact/hooks";
import { drawClipped, type Frame, type Surface } from "../../canvas/axes";
import { drawMap } from "../../canvas/map";
import { createRasters } from "../../canvas/scene";
import { Canvas } from "../../components/common/Canvas";
import { useExportSource } from "../../components/common/export-source";
import { IconButton } from "../../components/common/IconButton";
import { getRunExport } from "../../components/curves/run-export";
import { formatScore, getDatasetName, getMetricName } from "../../components/describe";
import { publishFrame } from "../../components/map/MapCanvas";
import { MapStage, TestPointsChoice } from "../../components/map/MapStage";
import { overlays } from "../../components/map/overlays";
import type { ManualTreeDescription } from "../../generated/rpc";
import { isSlice, type Run } from "../../rpc/run";
import { isCompact, isPresenting } from "../../state/layout";
import { canRedo, canUndo, redo, setting, undo } from "../../state/settings";
import { hoveredNodePath } from "../../state/treeNode";
import { formatNumber } from "../../utils/format";
import { ChildNodes, showsChildrenUnderMap } from "./ChildNodes";
import { drawSplits, highlightNode } from "./drawSplits";
import { getAxis, layOutTree } from "./layout";
import { buildMapRun } from "./mapRun";
import type { Side } from "./splits";
import {
  description,
  isBusy,
  nodeScan,
  selectedPath,
  selectedSplit,
  splits,
  treeErrorMessage,
  treeRun,
} from "./state";
import { formatThreshold } from "./thresholds";
import { useSplitInput } from "./useSplitInput";
import "./manual.css";

export function ManualMap() {
  const run = treeRun.value;
  if (!run) return <MapStage />;
  const hasToolbar = !isCompact.value && !isPresenting.value;
  const undoButton = (
    <IconButton icon="undo" label="Undo" disabled={!canUndo.value} onClick={undo} />
  );
  return (
    <>
      {!isPresenting.value && (
        <div class="stage-header">
          <h2>
            Your tree<span class="muted"> on {describeSubject(run)}</span>
          </h2>
          {hasToolbar ? <TestPointsChoice /> : undoButton}
        </div>
      )}
      {!isPresenting.value && isSlice(run.header) && (
        <p class="help">A slice: splits on other features have no line here.</p>
      )}
      {hasToolbar && (
        <div class="tools">
          <p class="help manual-instructions">
            Draw a line to split a leaf. Drag a line to move it. Click to select.
          </p>
          <fieldset class="tools-history" aria-label="History">
            {undoButton}
            <IconButton icon="redo" label="Redo" disabled={!canRedo.value} onClick={redo} />
          </fieldset>
        </div>
      )}
      <div class="map-row">
        {treeErrorMessage.value ? (
          <p class="map-box map-placeholder">There is nothing to draw.</p>
        ) : (
          <TreeCanvas run={run} />
        )}
      </div>
      {showsChildrenUnderMap.value && !treeErrorMessage.value && (
        <div class="manual-under-map">
          <ChildNodes header={run.header} />
        </div>
      )}
    </>
  );
}

function TreeCanvas({ run }: { run: Run }) {
  const { header } = run;
  const rasters = useMemo(createRasters, []);
  const frame = useRef<Frame | undefined>(undefined);
  const [tree, path, activeOverlays] = [description.value, selectedPath.value, overlays.value];

  const hoveredPath = hoveredNodePath.value;

  // The slice passes through the selected node, so that any leaf can be split on the map.
  const getSliceSide = (splitPath: string): Side => {
    if (path !== splitPath && path.startsWith(splitPath)) return path[splitPath.length] as Side;
    return tree?.nodes[splitPath]?.referenceLeft === false ? "R" : "L";
  };
  const layout = layOutTree(splits.value, header, getSliceSide);
  const hasHiddenAncestor = [...path].some(
    (_, depth) =>
      !header.axisFeatures.includes(splits.value.get(path.slice(0, depth))?.feature ?? 0),
  );
  const rowIds = hasHiddenAncestor ? nodeScan.value?.rowIds : undefined;
  const mapRun = tree ? buildMapRun(run, layout, (leaf) => getValue(tree, leaf), rowIds) : run;
  const scene = {
    run: mapRun,
    round: tree ? 1 : 0,
    isolatedRound: 0,
    showTest: setting.test.value,
  };
  const splitLabel = formatSplitLabel(run);

  function drawScene(surface: Surface, sceneRasters = createRasters()): Frame {
    const mapFrame = drawMap(surface, { ...scene, rasters: sceneRasters });
    drawClipped(surface, mapFrame, () => {
      for (const overlay of activeOverlays) overlay(surface, mapFrame);
      drawSplits(surface, mapFrame, layout, path, splitLabel);
    });
    return mapFrame;
  }

  function drawOnScreen(surface: Surface): void {
    frame.current = drawScene(surface, rasters);
    if (hoveredPath) highlightNode(surface, frame.current, layout, hoveredPath);
    publishFrame(surface, frame.current);
  }

  const title = `Your tree on ${describeSubject(run)}`;
  const scores = tree ? listScores(run, tree) : [];
  useExportSource(() => {
    const content = getRunExport();
    if (!content || isBusy.value) return undefined;
    const notes = [isSlice(header) && "A slice: other features held constant", ...scores];
    return { ...content, map: { ...content.map, title, notes, drawFunctions: [drawScene] } };
  });

  return (
    <div class="map-box">
      <Canvas
        class="map"
        label={`Map of ${header.x.label} and ${header.y.label}. ${[title, ...scores].join(". ")}.`}
        draw={drawOnScreen}
        {...useSplitInput(header, layout, frame)}
      />
      {!splits.value.size && (
        <p class="map-hint">
          Draw a line {header.axisFeatures.length > 1 ? "across" : "down"} the map to split it
        </p>
      )}
    </div>
  );
}

function describeSubject(run: Run): string {
  const leafCount = splits.value.size + 1;
  return `${getDatasetName(run)}, ${leafCount} ${leafCount === 1 ? "leaf" : "leaves"}`;
}

/** A leaf that the engine has not described yet takes its nearest ancestor's value. */
const getValue = (tree: ManualTreeDescription, path: string): number[] =>
  tree.nodes[path]?.value ?? getValue(tree, path.slice(0, -1));

function formatSplitLabel({ header }: Run): string {
  const split = selectedSplit.value;
  const nodes = description.value?.nodes ?? {};
  if (!split) return "";
  const axis = getAxis(header, split.feature === header.axisFeatures[0] ? 0 : 1);
  const condition =
    split.threshold === undefined ? "" : ` ≤ ${formatThreshold(split.threshold, axis.isDate)}`;
  const isScored = `${selectedPath.value}L` in nodes;
  const gain = isScored ? ` · gain ${formatNumber(nodes[selectedPath.value].gain)}` : "";
  return axis.label + condition + gain;
}

function listScores(run: Run, { score }: ManualTreeDescription): string[] {
  const formatError = (sample: string, value: number) =>
    `${sample} ${getMetricName(run, "error")} ${formatScore(run, "error", value)}`;
  const testScores = run.header.testRowCount ? [formatError("Test", score.testError)] : [];
  return [formatError("Training", score.trainError), ...testScores];
}
