import { DIVERGING, getClassColour, getRampColour, VIRIDIS } from "../../canvas/palette";
import type { TreeDiagramData } from "../../generated/rpc";

export type NodeColourScale = (node: number) => string;

/** Each node's colour, on the scale that the map uses for a tree alone. */
export function createNodeColourScale(tree: TreeDiagramData): NodeColourScale {
  const { left, predictedClass, value, target } = tree;
  const classCount = target.categories?.length ?? 0;
  if (predictedClass && classCount !== 2)
    return (node) => getClassColour(predictedClass[node], classCount);
  if (predictedClass)
    return (node) => getRampColour(VIRIDIS, predictedClass[node] ? value[node] : 1 - value[node]);
  if (tree.fitsResiduals) {
    const maxStep = value.reduce(
      (maximum, step, node) => (left[node] < 0 ? Math.max(maximum, Math.abs(step)) : maximum),
      0,
    );
    return (node) => getRampColour(DIVERGING, 0.5 + value[node] / (2 * maxStep || 1));
  }
  return (node) => getRampColour(VIRIDIS, (value[node] - target.low) / (target.high - target.low));
}
