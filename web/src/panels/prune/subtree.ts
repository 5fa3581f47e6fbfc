/** The subtree that an alpha and a list of node paths select, as pure functions. */

/** In the setting `pruned`, the name of the root, whose path is empty. */
const ROOT_NAME = "root";

export const parsePrunedPaths = (text: string): string[] =>
  text ? text.split(",").map((name) => (name === ROOT_NAME ? "" : name)) : [];

export const formatPrunedPaths = (paths: string[]): string | undefined =>
  paths.map((path) => path || ROOT_NAME).join(",") || undefined;

/** Restores the pruned nodes at and above `path`. If there are none, prunes `path`. */
export function togglePrunedPath(paths: string[], path: string): string[] {
  const otherPaths = paths.filter((other) => !path.startsWith(other));
  return otherPaths.length < paths.length ? otherPaths : [...paths, path];
}

export interface Subtree {
  /** For each node of the whole tree: its ancestor that became a leaf, or else itself. */
  representatives: Int32Array;
  /** For each node: 1 if it is a split of the whole tree, but not of the subtree. */
  isPruned: Uint8Array;
  leaves: number[];
  depth: number;
}

/** `left` is each node's left child, or -1. Parents come before their children. */
export function selectSubtree(left: Int32Array, isKeptSplit: (node: number) => boolean): Subtree {
  const representatives = new Int32Array(left.length);
  const isPruned = new Uint8Array(left.length);
  const depths = new Int32Array(left.length);
  const leaves: number[] = [];
  let depth = 0;
  for (let node = 0; node < left.length; node++) {
    const isPresent = representatives[node] === node;
    const isSplit = isPresent && left[node] >= 0 && isKeptSplit(node);
    if (isPresent && !isSplit) {
      leaves.push(node);
      depth = Math.max(depth, depths[node]);
    }
    if (left[node] < 0) continue;
    isPruned[node] = isSplit ? 0 : 1;
    for (let child = left[node]; child <= left[node] + 1; child++) {
      representatives[child] = isSplit ? child : representatives[node];
      depths[child] = depths[node] + 1;
    }
  }
  return { representatives, isPruned, leaves, depth };
}

export const sumOverLeaves = ({ leaves }: Subtree, nodeValues: Float64Array): number =>
  leaves.reduce((total, leaf) => total + nodeValues[leaf], 0);
