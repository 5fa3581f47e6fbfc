/** A node in words, for its card, the caption and screen readers. */

import type { TreeDiagramData } from "../../generated/rpc";
import { formatDate, formatNumber, formatPercent, formatPlural } from "../../utils/format";
import { getParents } from "./paths";

export const getCondition = (tree: TreeDiagramData, node: number): string =>
  `${tree.features[tree.feature[node]].name} ${tree.comparisons[node]}`;

/** The predicted class, mean or step. */
export function formatPrediction(tree: TreeDiagramData, node: number, digits = 3): string {
  const { predictedClass, target, value, fitsResiduals } = tree;
  if (predictedClass) return target.categories?.[predictedClass[node]] ?? "";
  if (target.isDate && !fitsResiduals) return formatDate(value[node]).slice(0, 10);
  return formatNumber(value[node], digits);
}

export function describeNode(tree: TreeDiagramData, node: number, isPruned = false): string {
  const isLeaf = tree.left[node] < 0 || isPruned;
  const rows = formatPlural(tree.count[node], "row");
  const prediction = formatPrediction(tree, node);
  const output = tree.predictedClass
    ? `${formatPercent(tree.value[node], 0)} class ${prediction}`
    : `${tree.fitsResiduals ? "step" : "value"} ${prediction}`;
  if (isLeaf) return `${isPruned ? "Pruned to a leaf" : "Leaf"}: ${rows}, ${output}.`;
  // Only a leaf takes a step.
  return `${getCondition(tree, node)}? ${rows}${tree.fitsResiduals ? "" : `, ${output}`}.`;
}

/** Where a node is, which a screen reader's user cannot see. */
export function describePosition(tree: TreeDiagramData, node: number, depth: number): string {
  if (!node) return "Root.";
  const parent = getParents(tree)[node];
  const answer = tree.left[parent] === node ? "yes" : "no";
  return `Depth ${depth}, ${answer} to ${getCondition(tree, parent)}.`;
}
