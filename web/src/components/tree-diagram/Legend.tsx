import { getClassColour, type Theme } from "../../canvas/palette";
import type { TreeDiagramData } from "../../generated/rpc";
import { theme } from "../../state/theme";
import { formatDate, formatNumber } from "../../utils/format";

const MAX_LEGEND_CLASSES = 10;

/** What the marks in the cards mean. */
export function listLegendItems(tree: TreeDiagramData, { residual }: Theme) {
  const { target, histograms, fitsResiduals } = tree;
  const items: { text: string; colour?: string }[] = [];
  const classes = tree.predictedClass && target.categories;
  if (classes) {
    for (const [index, text] of classes.slice(0, MAX_LEGEND_CLASSES).entries())
      items.push({ text, colour: getClassColour(index, classes.length) });
  } else {
    const [low, high] = [histograms.targetLow, histograms.targetHigh].map((limit) =>
      target.isDate && !fitsResiduals ? formatDate(limit) : formatNumber(limit),
    );
    items.push({ text: `Height: ${fitsResiduals ? "residual" : target.label}, ${low} to ${high}` });
    items.push({ text: "mean", colour: residual });
  }
  if (histograms.hasMissing.includes(1)) items.push({ text: "?: missing" });
  items.push({ text: "Branch width: rows" });
  return items;
}

export function Legend({ tree }: { tree: TreeDiagramData }) {
  return (
    <p class="tree-diagram-legend">
      {listLegendItems(tree, theme.value).map(({ text, colour }, index) => (
        <span key={index}>
          {colour && <i style={{ background: colour }} />}
          {text}
        </span>
      ))}
    </p>
  );
}
