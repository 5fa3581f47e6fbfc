/** The selected node's two children: their points, their impurities, and buttons to select them. */

import { computed } from "@preact/signals";
import type { RunHeader } from "../../rpc/snapshots";
import { isCompact, isPresenting } from "../../state/layout";
import { isPartVisible, setting } from "../../state/settings";
import { selectNode } from "../../state/treeNode";
import { capitalize, formatNumber, formatPlural } from "../../utils/format";
import { FallingPoints } from "./FallingPoints";
import { description, selectedPath, selectedSplit } from "./state";

export const SIDE_NAMES: Record<string, string> = { L: "Yes", R: "No" };

/** Whether the space of the playback controls and the strip is free. If not, the panel is used. */
export const showsChildrenUnderMap = computed(
  () =>
    !(isCompact.value || isPresenting.value || setting.expand.value) &&
    ["transport", "strip"].every(isPartVisible),
);

export function describeNode({ classes }: RunHeader, path: string): string {
  const tree = description.value;
  const node = tree?.nodes[path];
  if (!node) return "";
  const measure = classes.length ? capitalize(tree.criterion) : "MSE";
  return `${formatPlural(node.rowCount, "row")} · ${measure} ${formatNumber(node.impurity)}`;
}

export function ChildNodes({ header }: { header: RunHeader }) {
  const path = selectedPath.value;
  return (
    <>
      <FallingPoints header={header} />
      <div class="manual-children">
        {selectedSplit.value ? (
          Object.entries(SIDE_NAMES).map(([side, name]) => (
            <button key={side} type="button" onClick={() => selectNode(path + side)}>
              <b>{name}</b> {describeNode(header, path + side)}
            </button>
          ))
        ) : (
          <p>One leaf: {describeNode(header, path)}</p>
        )}
      </div>
    </>
  );
}
