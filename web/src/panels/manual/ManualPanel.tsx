/** The By hand panel: the race with CART, the selected node's split, and views of the tree. */

import { useRef, useState } from "preact/hooks";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { memo } from "../../components/common/memo";
import { SegmentedControl } from "../../components/common/SegmentedControl";
import { ImpurityPlot } from "../../components/impurity/ImpurityPlot";
import { TreeDiagram } from "../../components/tree-diagram/TreeDiagram";
import { METHODS } from "../../generated/schema";
import type { Run } from "../../rpc/run";
import { runSubscription } from "../../state/lab";
import { setting, updateSettings } from "../../state/settings";
import { selectNode } from "../../state/treeNode";
import { completeTree, isEditPending, removeSplit } from "./actions";
import { GainCurve } from "./GainCurve";
import { NodeEditor } from "./NodeEditor";
import { Race } from "./Race";
import {
  description,
  isAddingPoints,
  isBusy,
  selectedPath,
  splits,
  treeErrorMessage,
  treeRun,
  unfinishedData,
} from "./state";
import "./manual.css";

const Diagram = memo(TreeDiagram);

const VIEWS = [
  { value: "tree", label: "Diagram" },
  { value: "impurity", label: "Impurity" },
  { value: "gain", label: "Gains" },
] as const;

export function ManualPanel() {
  if (METHODS[setting.method.value].isEnsemble) {
    return (
      <div class="manual-empty">
        <p>Build one tree yourself, a split at a time, and race it against CART.</p>
        <button type="button" class="primary" onClick={() => updateSettings({ method: "tree" })}>
          Switch to a single tree
        </button>
      </div>
    );
  }
  if (isAddingPoints.value) {
    return (
      <div class="manual-empty">
        <p>First tap or paint on the map to add training points.</p>
        <button
          type="button"
          class="primary"
          disabled={!runSubscription.run.value?.header.trainRowCount}
          onClick={() => {
            unfinishedData.value = "";
          }}
        >
          Start splitting
        </button>
      </div>
    );
  }
  const run = treeRun.value;
  if (!run) return <p class="note">Waiting for data.</p>;
  if (treeErrorMessage.value) {
    return (
      <div class="manual-empty">
        <ErrorMessage>{treeErrorMessage.value}</ErrorMessage>
        <button type="button" onClick={() => removeSplit("")}>
          Start over
        </button>
      </div>
    );
  }
  return <Workspace run={run} />;
}

function Workspace({ run }: { run: Run }) {
  return (
    <div class="manual-panel">
      <BusyMarker />
      <div class="manual-controls">
        <Race run={run} />
        <NodeEditor run={run} />
      </div>
      <Views run={run} />
    </div>
  );
}

/** A component of its own, so that each reply does not render the whole panel twice. */
const BusyMarker = () => <div hidden aria-busy={isBusy.value || isEditPending.value} />;

function Views({ run }: { run: Run }) {
  const [view, setView] = useState<(typeof VIEWS)[number]["value"]>(VIEWS[0].value);
  const tree = description.value;
  // A reply during a drag may have no diagram, and the previous one then stays.
  const diagram = useRef(tree?.diagram);
  diagram.current = tree && (tree.diagram ?? diagram.current);
  return (
    <div class="manual-views">
      <div class="row space-between">
        <SegmentedControl
          label="View"
          options={VIEWS}
          value={view}
          onChange={(next) => setView(next)}
        />
        <div class="row">
          <button type="button" onClick={completeTree}>
            Let CART finish
          </button>
          <button type="button" disabled={!splits.value.size} onClick={() => removeSplit("")}>
            Start over
          </button>
        </div>
      </div>
      {view === "tree" && diagram.current && (
        <Diagram tree={diagram.current} selectedPath={selectedPath.value} onSelect={selectNode} />
      )}
      {view === "impurity" && tree && <ImpurityPlot data={tree.impurity} />}
      {view === "gain" && <GainCurve run={run} />}
    </div>
  );
}
