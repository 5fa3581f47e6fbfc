/** A swarm of SHAP values for each feature, coloured by the feature's value. */

import { createFrame, drawAxes, type Surface, setTextStyle, truncateText } from "../../canvas/axes";
import { layOutLegend } from "../../canvas/legend";
import { getRampColour } from "../../canvas/palette";
import { plotVerticalLine, X_AXIS_HEIGHT } from "../../canvas/plot";
import type { Dot } from "../../components/inspection/DotChart";
import { createFormatter } from "../../components/waterfall/steps";
import type { FeatureShap, ShapSummary } from "../../generated/rpc";
import { computeShapRange, createDotSwatch, drawRowDots, getInputColour, INPUT_RAMP } from "./dots";
import { computeSwarmOffsets } from "./swarm";

export const MAX_SWARM_COUNT = 10;
const HEADING_HEIGHT = 16;
const SIDE_MARGIN = 12;

export function drawBeeswarm(surface: Surface, summary: ShapSummary, pickedIndex: number): Dot[] {
  const { ctx, theme } = surface;
  const features = summary.features.slice(0, MAX_SWARM_COUNT);
  const legend = layOutLegend(surface, listLegendEntries(surface, features), surface.width);
  const height = surface.height - X_AXIS_HEIGHT - legend.height - 4;
  const x = { label: `SHAP value (${summary.unit})`, ...computeShapRange(features) };
  const y = { label: "", low: 0, high: 1, categories: [] };
  const box = { left: SIDE_MARGIN, top: 0, width: surface.width - 2 * SIDE_MARGIN, height };
  const frame = createFrame(box, x, y, surface.ratio);
  drawAxes(surface, frame, x, y);
  plotVerticalLine(surface, frame, 0, { colour: theme.line, width: 1.5 });
  legend.draw((surface.width - legend.width) / 2, surface.height - legend.height);

  const magnitudes = Float64Array.from(features, ({ meanMagnitude }) => meanMagnitude);
  const formatMagnitude = createFormatter({ values: magnitudes, output: 0 });
  const bandHeight = height / features.length;
  const radius = bandHeight > 80 && summary.ids.length <= 500 ? 2.75 : 2;
  const maxOffset = (bandHeight - HEADING_HEIGHT) / 2 - radius - 1;
  return features.flatMap((feature, rank) => {
    const top = rank * bandHeight;
    ctx.fillStyle = theme.line;
    ctx.fillRect(0, Math.round(top), surface.width, 1 / surface.ratio);
    setTextStyle(surface, "right");
    const magnitude = `${rank ? "" : "mean size "}${formatMagnitude(feature.meanMagnitude)}`;
    ctx.fillText(magnitude, surface.width, top + 10);
    const maxWidth = surface.width - ctx.measureText(magnitude).width - 12;
    setTextStyle(surface, "left", theme.ink, 500);
    const name = truncateText(ctx, feature.name, maxWidth);
    ctx.fillText(name, 0, top + 10);
    const nameWidth = ctx.measureText(name).width + 8;
    setTextStyle(surface, "left");
    if (maxWidth - nameWidth > 40)
      ctx.fillText(
        truncateText(ctx, describeCategories(feature), maxWidth - nameWidth),
        nameWidth,
        top + 10,
      );

    const positions = Array.from(feature.shapValues, (value) => frame.x(value));
    const centre = top + (bandHeight + HEADING_HEIGHT) / 2;
    const dots = computeSwarmOffsets(positions, 1.7 * radius, maxOffset).map((offset, row) => ({
      id: summary.ids[row],
      x: positions[row],
      y: centre + offset,
    }));
    drawRowDots(surface, dots, radius, (row) => getInputColour(feature, row), pickedIndex);
    return dots;
  });
}

/** Says which categories have the colours of low and of high values. */
function describeCategories({ categories }: FeatureShap): string {
  if (!categories || categories.length < 2) return "";
  return `low: ${categories[0]}, high: ${categories.at(-1)}`;
}

function listLegendEntries(surface: Surface, features: FeatureShap[]) {
  const entries = ["low", "middle", "high"].map((text, index) => ({
    text,
    swatch: createDotSwatch(surface, getRampColour(INPUT_RAMP, index / 2)),
  }));
  if (features.some(({ inputs }) => inputs.some(Number.isNaN)))
    entries.push({ text: "missing", swatch: createDotSwatch(surface, surface.theme.oob) });
  return [{ text: "Feature's value:" }, ...entries];
}
