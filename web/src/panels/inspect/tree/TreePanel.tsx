/** The round's tree, and the search behind any of its splits. */

import "./tree.css";
import { ImpurityPlot } from "../../../components/impurity/ImpurityPlot";
import { getInspectedTreeArgs, useInspection } from "../../../components/inspection/useInspection";
import { TreeDiagram } from "../../../components/tree-diagram/TreeDiagram";
import { useTreeOverlay } from "../../../components/tree-diagram/useTreeOverlay";
import type { NodeExplanation } from "../../../generated/rpc";
import { selectedNodePath, selectNode } from "../../../state/treeNode";
import { formatCount } from "../../../utils/format";
import { Inspector } from "../common/Inspector";
import { StepView } from "../common/StepView";
import { ExportButton } from "./ExportButton";
import { customSplit } from "./splits/customSplit";
import { GainCurves } from "./splits/GainCurves";
import { useSplitDrag } from "./splits/useSplitDrag";
import { useNodeOverlay } from "./useNodeOverlay";

export function TreePanel() {
  const treeArgs = getInspectedTreeArgs();
  const nodeArgs = { ...treeArgs, node: selectedNodePath.value };
  const split = customSplit.value;
  const inspection = useInspection("tree.describe_tree", treeArgs);
  const selection = useInspection("tree.describe_node", nodeArgs);
  const gains = useInspection("tree.compute_gains", nodeArgs);
  const score = useInspection("tree.score_split", split && { ...nodeArgs, ...split });
  const { header, diagram, coefficients } = inspection.value ?? {};
  const { explanation, geometry, impurity } = (diagram && selection.value) || {};
  useNodeOverlay(geometry);
  useTreeOverlay(diagram ?? undefined);
  useSplitDrag(geometry);

  const leafCount = diagram && (diagram.left.length + 1) / 2;
  const subject = leafCount && `${formatCount(leafCount)} ${leafCount > 1 ? "leaves" : "leaf"}`;
  return (
    <Inspector
      inspection={inspection}
      subject={subject}
      isPending={selection.isPending || gains.isPending || score.isPending}
    >
      {coefficients && <StepView step={coefficients} />}
      {diagram && header && (
        <TreeDiagram tree={diagram} selectedPath={nodeArgs.node} onSelect={selectNode}>
          <ExportButton tree={diagram} header={header} />
        </TreeDiagram>
      )}
      {explanation && (
        <>
          {gains.value && <GainCurves nodeGains={gains.value} customScore={split && score.value} />}
          <StepView step={explanation.step} />
          <ImpurityPlot data={impurity} />
          <DecisionPath {...explanation} />
          {!geometry?.region.isExact && (
            <p class="help">
              This node also depends on features that the map does not show, so only its own rows
              stand out.
            </p>
          )}
        </>
      )}
    </Inspector>
  );
}

function DecisionPath({ decisions, path }: NodeExplanation) {
  if (!decisions.length) return null;
  return (
    <div class="step">
      <h3>The path from the root</h3>
      <ol class="tree-path">
        {decisions.map((decision, depth) => (
          <li key={depth}>
            <button type="button" class="link" onClick={() => selectNode(path.slice(0, depth))}>
              {decision}
            </button>
          </li>
        ))}
      </ol>
    </div>
  );
}
