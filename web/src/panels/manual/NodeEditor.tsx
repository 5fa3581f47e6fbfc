/** The selected node: its path, its split, and the two children that the split makes. */

import { ErrorMessage } from "../../components/common/ErrorMessage";
import type { Run } from "../../rpc/run";
import { selectNode } from "../../state/treeNode";
import { formatNumber } from "../../utils/format";
import { applyBestSplit, applyInitialSplit, editErrorMessage, removeSplit } from "./actions";
import { ChildNodes, describeNode, SIDE_NAMES, showsChildrenUnderMap } from "./ChildNodes";
import { CategoryList, MissingSideSelect, ThresholdField, ThresholdSlider } from "./SplitControls";
import { description, nodeScan, selectedPath, selectedSplit } from "./state";

export function NodeEditor({ run }: { run: Run }) {
  const [path, split, tree] = [selectedPath.value, selectedSplit.value, description.value];
  const scan = nodeScan.value?.feature === split?.feature ? nodeScan.value : undefined;
  const controls = split && scan && { path, split, scan };
  const isScored = split && tree?.nodes[`${path}L`];
  return (
    <section class="manual-node" aria-label="Selected node">
      <div class="row space-between">
        <Breadcrumbs path={path} />
        <span class="muted">{describeNode(run.header, path)}</span>
      </div>
      <div class="manual-condition">
        <select
          aria-label="Feature to split on"
          value={split?.feature ?? ""}
          onChange={({ currentTarget }) => applyInitialSplit(path, Number(currentTarget.value))}
        >
          <option value="" disabled>
            Split on a feature…
          </option>
          {run.header.features.map((name, index) => (
            <option key={index} value={index}>
              {name}
            </option>
          ))}
        </select>
        {controls && !scan.categories && (
          <>
            <ThresholdField {...controls} />
            <ThresholdSlider {...controls} />
          </>
        )}
        {!split && <span class="help">or draw a line in this leaf</span>}
      </div>
      {controls && scan.categories && <CategoryList {...controls} />}
      {controls && scan.missingCount > 0 && <MissingSideSelect {...controls} />}
      {!showsChildrenUnderMap.value && <ChildNodes header={run.header} />}
      <div class="row space-between">
        <p class="manual-gain">
          Gain <b data-figure="manual-gain">{formatNumber(isScored && tree.nodes[path].gain)}</b>
        </p>
        <div class="row">
          <button type="button" onClick={() => applyBestSplit(path)}>
            Best split here
          </button>
          <button type="button" disabled={!split} onClick={() => removeSplit(path)}>
            Remove split
          </button>
        </div>
      </div>
      <ErrorMessage>{editErrorMessage.value}</ErrorMessage>
    </section>
  );
}

function Breadcrumbs({ path }: { path: string }) {
  return (
    <nav class="manual-path" aria-label="Path from the root">
      {["Root", ...[...path].map((side) => SIDE_NAMES[side])].map((name, depth) => (
        <button
          key={depth}
          type="button"
          class="link"
          aria-current={depth === path.length}
          onClick={() => selectNode(path.slice(0, depth))}
        >
          {name}
        </button>
      ))}
    </nav>
  );
}
