/** The tree nodes that the diagram and the map both mark. A node is named by its path, as "LR". */

import { signal } from "@preact/signals";
import { setting, updateSettings } from "./settings";

/** The node under the pointer, in the diagram or on the map. The root's path is "". */
export const hoveredNodePath = signal<string | undefined>(undefined);

export const selectedNodePath = setting.node;

/** Selects the node at `path`, and clears the previous node's custom split. */
export function selectNode(path: string): void {
  if (path !== selectedNodePath.peek()) updateSettings({ node: path || undefined, cut: undefined });
}
