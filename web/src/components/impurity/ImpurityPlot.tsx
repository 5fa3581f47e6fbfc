/** A node and its children on the impurity curves. inspection/impurity.py computes every value. */

import "./impurity.css";
import type { Frame, Surface } from "../../canvas/axes";
import { setTextStyle } from "../../canvas/axes";
import { createLineSwatch } from "../../canvas/legend";
import { drawDot, drawPlotFrame, plotLine } from "../../canvas/plot";
import { formatNumber, formatPercent } from "../../utils/format";
import { Canvas } from "../common/Canvas";

interface ImpurityPoint {
  position: number;
  impurity: number;
  weightShare: number;
}

/** The fields of the engine's `ImpurityPlotData`. */
interface PlotData {
  xLabel: string;
  isClassShare: boolean;
  measure: string;
  positions: ArrayLike<number>;
  curves: { name: string; values: ArrayLike<number> }[];
  node: ImpurityPoint;
  children: ImpurityPoint[];
  childrenImpurity: number;
  gain: number;
  note: string;
}

const CURVE_DASHES = [[], [6, 3], [2, 3]];
const CHILD_NAMES = ["yes", "no"];
const HEADROOM = 1.15; // leaves space for a label above the highest curve

export function ImpurityPlot({ data }: { data: PlotData | null | undefined }) {
  if (!data) return null;
  return (
    <figure class="impurity">
      <Canvas
        class="impurity-plot"
        label={describePlot(data)}
        draw={(surface) => drawPlot(surface, data)}
      />
      <figcaption class="help">
        {data.children.length > 0 &&
          "The ring is the children's weighted mean, and the gain is the drop to it. "}
        {data.note}
      </figcaption>
    </figure>
  );
}

function describePlot({ measure, node, children, childrenImpurity, gain }: PlotData): string {
  const nodeText = `Impurity plot. ${measure} is ${formatNumber(node.impurity)} at the node`;
  if (!children.length) return `${nodeText}.`;
  const [yes, no] = children.map(({ impurity }) => formatNumber(impurity));
  return (
    `${nodeText}, ${yes} for yes and ${no} for no. Their weighted mean is ` +
    `${formatNumber(childrenImpurity)}, so the gain is ${formatNumber(gain)}.`
  );
}

function drawPlot(surface: Surface, data: PlotData): void {
  const { theme } = surface;
  const { positions, curves, isClassShare, node, children } = data;
  const styles = curves.map((_, i) => ({
    colour: i ? theme.muted : theme.ink,
    width: i ? 1.25 : 2,
    dash: CURVE_DASHES[i],
  }));
  const x = isClassShare
    ? { low: 0, high: 1, format: (share: number) => formatPercent(share, 0) }
    : { low: positions[0], high: positions[positions.length - 1] };
  const highest = isClassShare
    ? Math.max(1, ...curves.flatMap(({ values }) => Array.from(values)))
    : Math.max(curves[0].values[0], ...children.map(({ impurity }) => impurity));
  const frame = drawPlotFrame(
    surface,
    { label: data.xLabel, ...x },
    { label: isClassShare ? "Impurity" : "Squared error", low: 0, high: HEADROOM * highest },
    curves.map(({ name }, i) => ({
      text: name,
      swatch: createLineSwatch(surface, styles[i].colour, styles[i].dash),
    })),
  );
  const { ctx } = surface;
  ctx.save();
  ctx.beginPath();
  ctx.rect(0, frame.top, surface.width, surface.height);
  ctx.clip();
  curves.forEach(({ values }, i) => {
    const points = Array.from(values, (value, j) => [positions[j], value]);
    plotLine(surface, frame, points, styles[i]);
  });
  ctx.restore();
  if (children.length) drawSplit(surface, frame, data);
  const [nodeX, nodeY] = [frame.x(node.position), frame.y(node.impurity)];
  drawDot(surface, nodeX, nodeY, 5, theme.ink);
  const label = children.length ? `gain ${formatNumber(data.gain)}` : formatNumber(node.impurity);
  drawLabel(surface, frame, label, nodeX, nodeY - 14, theme.ink);
}

/** The children, sized by weight, the chord between them, and the drop from the node to it. */
function drawSplit(surface: Surface, frame: Frame, data: PlotData): void {
  const { theme } = surface;
  const { node, children, childrenImpurity } = data;
  const chord = children.map(({ position, impurity }) => [position, impurity]);
  plotLine(surface, frame, chord, { colour: theme.accent, width: 1.5 });
  const drop = [node.impurity, childrenImpurity].map((impurity) => [node.position, impurity]);
  plotLine(surface, frame, drop, { colour: theme.residual, width: 4 });
  children.forEach(({ position, impurity, weightShare }, i) => {
    const [x, y] = [frame.x(position), frame.y(impurity)];
    drawDot(surface, x, y, 2.5 + 4 * Math.sqrt(weightShare), theme.accent);
    const side = position < children[1 - i].position || (!i && !data.gain) ? -1 : 1;
    const isAtEdge = Math.abs(x + 20 * side - (frame.left + frame.width / 2)) > frame.width / 2 - 8;
    const [labelX, labelY] = isAtEdge ? [x, y - 16] : [x + 20 * side, y - 4];
    drawLabel(surface, frame, CHILD_NAMES[i], labelX, labelY, theme.accent);
  });
  const [x, y] = [frame.x(node.position), frame.y(childrenImpurity)];
  drawDot(surface, x, y, 4.5, theme.accent);
  drawDot(surface, x, y, 2.75, theme.paper);
}

/** Text centred on (x, y), moved inside the frame, with a halo that hides the curves behind it. */
function drawLabel(
  surface: Surface,
  frame: Frame,
  text: string,
  x: number,
  y: number,
  colour: string,
): void {
  const { ctx, theme } = surface;
  setTextStyle(surface, "center", colour, 600);
  const margin = ctx.measureText(text).width / 2 + 2;
  const clampedX = Math.min(Math.max(x, frame.left + margin), frame.left + frame.width - margin);
  ctx.strokeStyle = theme.paper;
  ctx.lineWidth = 3;
  ctx.strokeText(text, clampedX, y);
  ctx.fillText(text, clampedX, y);
}
