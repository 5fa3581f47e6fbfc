/** The whole tree, with its pruned branches faded. Activating a node prunes or restores it. */

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { TreeDiagram } from "../../components/tree-diagram/TreeDiagram";
import { useTreeOverlay } from "../../components/tree-diagram/useTreeOverlay";
import type { PruningPathData } from "../../generated/rpc";
import { showNotice } from "../../state/notices";
import { updateSettings } from "../../state/settings";
import { formatNumber } from "../../utils/format";
import { alpha, isPathCurrent, prunedPaths, type Selection } from "./state";
import { formatPrunedPaths, togglePrunedPath } from "./subtree";

const PRUNED_OPACITY = 0.18;
const FADE_DURATION_MS = 200;

export function PrunedDiagram({
  path,
  selection,
}: {
  path: PruningPathData;
  selection: Selection;
}) {
  const [selectedPath, setSelectedPath] = useState("");
  const { isPruned, representatives } = selection;
  const opacity = useFadingOpacity(representatives);
  useTreeOverlay(isPathCurrent.value ? path.diagram : undefined, { isPruned });

  function toggleNode(nodePath: string, node: number) {
    const paths = togglePrunedPath(prunedPaths.peek(), nodePath);
    const isRestoring = paths.length < prunedPaths.peek().length;
    const isSplit = path.nodeAlphas[node] > alpha.peek();
    if (isRestoring || isSplit) updateSettings({ pruned: formatPrunedPaths(paths) });
    else if (isPruned[node]) {
      const limit = formatNumber(path.nodeAlphas[node]);
      showNotice(`This split is already pruned. It returns when α is below ${limit}.`);
    }
  }
  return (
    <TreeDiagram
      tree={path.diagram}
      selectedPath={selectedPath}
      onSelect={setSelectedPath}
      onActivate={toggleNode}
      opacity={opacity}
      isPruned={isPruned}
      startsExpanded
    >
      {prunedPaths.value.length ? (
        <button type="button" onClick={() => updateSettings({ pruned: undefined })}>
          Restore all
        </button>
      ) : (
        <span class="help">Click a split to prune it.</span>
      )}
    </TreeDiagram>
  );
}

/** Each node's opacity, which moves to its target over FADE_DURATION_MS. */
function useFadingOpacity(representatives: Int32Array): Float32Array {
  const target = useMemo(
    () => Float32Array.from(representatives, (node, i) => (node === i ? 1 : PRUNED_OPACITY)),
    [representatives],
  );
  const [opacity, setOpacity] = useState(target);
  const isAnimated =
    opacity.length === target.length && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  useLayoutEffect(() => {
    if (opacity === target) return;
    if (!isAnimated) return setOpacity(target);
    const startTime = performance.now();
    let frame = requestAnimationFrame(function fadeNodes() {
      const fraction = (performance.now() - startTime) / FADE_DURATION_MS;
      if (fraction >= 1) return setOpacity(target);
      setOpacity(opacity.map((start, i) => start + fraction * (target[i] - start)));
      frame = requestAnimationFrame(fadeNodes);
    });
    return () => cancelAnimationFrame(frame);
  }, [target]);
  return isAnimated ? opacity : target;
}
