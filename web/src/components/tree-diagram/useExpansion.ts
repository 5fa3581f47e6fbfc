/** Which splits show their children. Paths name them, so the state outlives a change of tree. */

import { useMemo, useState } from "preact/hooks";
import { findFittingDepth, layOutTree, layOutWholeTree } from "./layout";
import type { Topology } from "./paths";
import type { Size } from "./viewport";

/**
 * By default the levels that fit in `size` are expanded, and so is the selected node.
 * The selected node's ancestors always are.
 */
export function useExpansion(
  tree: Topology,
  size: Size,
  selectedPath: string,
  startsExpanded: boolean,
) {
  const [state, setState] = useState({
    isAllExpanded: startsExpanded,
    overrides: new Map<string, boolean>(),
  });
  const fittingDepth = useMemo(() => findFittingDepth(tree, size.width, size.height), [tree, size]);
  const wholeLayout = useMemo(
    () => (state.isAllExpanded ? layOutWholeTree(tree, size) : undefined),
    [tree, size, state.isAllExpanded],
  );
  const layout = useMemo(() => {
    if (wholeLayout && !state.overrides.size) return wholeLayout;
    const depth = wholeLayout ? Infinity : fittingDepth;
    const isExpanded = (path: string) =>
      (selectedPath.startsWith(path) && path !== selectedPath) ||
      (state.overrides.get(path) ?? (path.length < depth || path === selectedPath));
    return layOutTree(tree, isExpanded, size.width);
  }, [tree, size, state, selectedPath]);

  return {
    layout,
    fittingDepth,
    setAllExpanded: (isAllExpanded: boolean) => setState({ isAllExpanded, overrides: new Map() }),
    setExpanded(path: string, isExpanded: boolean) {
      const overrides = new Map(state.overrides);
      // Its ancestors may be expanded only because of the selection, which can move.
      for (let depth = 0; depth < path.length; depth++) overrides.set(path.slice(0, depth), true);
      setState({ ...state, overrides: overrides.set(path, isExpanded) });
    },
  };
}
