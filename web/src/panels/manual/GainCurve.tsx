/** The gain of every threshold of one feature in the selected node, with the user's marked. */

import { drawClipped, type Surface } from "../../canvas/axes";
import { createLineSwatch } from "../../canvas/legend";
import { computeNiceRange, drawPlotFrame, plotLine, plotVerticalLine } from "../../canvas/plot";
import { Canvas } from "../../components/common/Canvas";
import type { Run } from "../../rpc/run";
import { formatNumber } from "../../utils/format";
import { nodeScan, selectedSplit } from "./state";
import { formatThreshold } from "./thresholds";

export function GainCurve({ run }: { run: Run }) {
  const [scan, split] = [nodeScan.value, selectedSplit.value];
  if (!scan) return null;
  const { thresholds, gains, low, high, isDate } = scan;
  const name = run.header.features[scan.feature];
  if (!gains.length || low === null || high === null) {
    const reason = scan.categories ? "is categorical" : "has no two distinct values in this node";
    return <p class="note">{`“${name}” ${reason}, so it has no thresholds to plot.`}</p>;
  }
  const maxGain = Math.max(...gains);
  const bestThreshold = formatThreshold(thresholds[gains.indexOf(maxGain)], isDate);
  const threshold = split?.feature === scan.feature ? split.threshold : undefined;

  const drawCurve = (surface: Surface) => {
    const { ink, accent } = surface.theme;
    const legend = [
      { text: `gain, at most ${formatNumber(maxGain)}`, swatch: createLineSwatch(surface, ink) },
      { text: "your threshold", swatch: createLineSwatch(surface, accent) },
    ];
    const frame = drawPlotFrame(
      surface,
      { label: `Threshold of ${name}`, low, high, isDate },
      { label: "Gain", ...computeNiceRange(0, maxGain || 1) },
      threshold === undefined ? legend.slice(0, 1) : legend,
    );
    drawClipped(surface, frame, () => {
      const points = Array.from(thresholds, (value, index) => [value, gains[index]]);
      plotLine(surface, frame, points, { colour: ink, width: 1.5 });
      if (threshold !== undefined) plotVerticalLine(surface, frame, threshold, { colour: accent });
    });
  };
  const label = `Gain against the threshold of ${name}. The largest is ${formatNumber(maxGain)}, at ${bestThreshold}.`;
  return <Canvas class="manual-gain-curve" label={label} draw={drawCurve} />;
}
