/** Converts between a node's index and its path from the root: L for yes and R for no. */

/** A right child's index follows its left sibling's. A leaf has -1. */
export interface Topology {
  left: Int32Array;
}

const parentsCache = new WeakMap<Int32Array, Int32Array>();

/** Each node's parent; -1 at the root. */
export function getParents({ left }: Topology): Int32Array {
  let parents = parentsCache.get(left);
  if (!parents) {
    parents = new Int32Array(left.length).fill(-1);
    for (const [node, child] of left.entries())
      if (child >= 0) parents.fill(node, child, child + 2);
    parentsCache.set(left, parents);
  }
  return parents;
}

export function getTreeDepth(tree: Topology): number {
  const depths = new Int32Array(tree.left.length);
  // Parents come before their children.
  for (const [node, parent] of getParents(tree).entries())
    if (node) depths[node] = depths[parent] + 1;
  return depths.reduce((maximum, depth) => Math.max(maximum, depth));
}

/** The nodes from the root along `path`, as far as the tree goes. */
export function listPathNodes({ left }: Topology, path: string): number[] {
  const nodes = [0];
  for (const side of path) {
    const child = left[nodes[nodes.length - 1]];
    if (child < 0) break;
    nodes.push(child + Number(side === "R"));
  }
  return nodes;
}

/** The node at `path`, or the leaf at which the tree ends first. */
export const findNode = (tree: Topology, path: string): number =>
  listPathNodes(tree, path).pop() as number;

export function getNodePath(tree: Topology, node: number): string {
  const parents = getParents(tree);
  let path = "";
  for (let child = node; child > 0; child = parents[child])
    path = (tree.left[parents[child]] === child ? "L" : "R") + path;
  return path;
}
