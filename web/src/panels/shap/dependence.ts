/** One feature's SHAP values against its values, coloured by the feature it interacts with most. */

import { type AxisStyle, type Surface, setTextStyle } from "../../canvas/axes";
import type { LegendEntry } from "../../canvas/legend";
import { getRampColour } from "../../canvas/palette";
import { drawPlotFrame, plotLine, plotVerticalLine } from "../../canvas/plot";
import type { Dot } from "../../components/inspection/DotChart";
import type { FeatureShap, ShapSummary } from "../../generated/rpc";
import { formatDate, formatNumber } from "../../utils/format";
import { computeShapRange, createDotSwatch, drawRowDots, getInputColour, INPUT_RAMP } from "./dots";

/** The share of the input axis that is added for the missing values. */
const MISSING_BAND = 0.16;

export function drawDependence(
  surface: Surface,
  summary: ShapSummary,
  feature: FeatureShap,
  pickedIndex: number,
): Dot[] {
  const partner = summary.features.find(({ index }) => index === feature.partner);
  const entries = partner ? listLegendEntries(surface, partner) : [];
  const shapAxis = { label: `SHAP value (${summary.unit})`, ...computeShapRange([feature]) };
  const layOutDots = feature.categories ? drawCategoryFrame : drawNumericFrame;
  const getPosition = layOutDots(surface, feature, shapAxis, entries);
  // Multiples of the golden ratio give a jitter that is even, and stable as rows arrive.
  const dots = Array.from(summary.ids, (id, row) => ({
    id,
    ...getPosition(feature.inputs[row], feature.shapValues[row], ((row * 0.618034) % 1) - 0.5),
  }));
  const getColour = (row: number) => (partner ? getInputColour(partner, row) : surface.theme.train);
  drawRowDots(surface, dots, dots.length > 500 ? 2.25 : 3, getColour, pickedIndex);
  return dots;
}

/** Categories run down the y axis, where their names have room. */
function drawCategoryFrame(
  surface: Surface,
  feature: FeatureShap,
  shapAxis: AxisStyle,
  entries: LegendEntry[],
) {
  const categories = [...(feature.categories ?? [])];
  if (feature.inputs.some(Number.isNaN)) categories.push("missing");
  const axis = { label: feature.name, low: -0.5, high: categories.length - 0.5, categories };
  const frame = drawPlotFrame(surface, shapAxis, axis, entries);
  plotVerticalLine(surface, frame, 0, { colour: surface.theme.muted, width: 1 });
  return (input: number, shapValue: number, jitter: number) => ({
    x: frame.x(shapValue),
    y: frame.y((Number.isNaN(input) ? categories.length - 1 : input) + 0.6 * jitter),
  });
}

function drawNumericFrame(
  surface: Surface,
  { name, inputs, isDate }: FeatureShap,
  shapAxis: AxisStyle,
  entries: LegendEntry[],
) {
  const present = inputs.filter(Number.isFinite);
  const [min, max] = present.length ? [Math.min(...present), Math.max(...present)] : [0, 0];
  const margin = 0.04 * (max - min) || 1;
  const axis = { label: name, low: min - margin, high: max + margin, isDate };
  const bandWidth = present.length < inputs.length ? MISSING_BAND * surface.width : 0;
  const plotSurface = { ...surface, width: surface.width - bandWidth };
  const frame = drawPlotFrame(plotSurface, axis, shapAxis, entries);
  const zeroLine = [axis.low, axis.high].map((x) => [x, 0]);
  plotLine(surface, frame, zeroLine, { colour: surface.theme.muted, width: 1 });
  const bandCentre = surface.width - bandWidth / 2;
  setTextStyle(surface, "center");
  if (bandWidth) surface.ctx.fillText("missing", bandCentre, frame.top + frame.height + 12);
  return (input: number, shapValue: number, jitter: number) => ({
    x: Number.isNaN(input) ? bandCentre + 0.5 * bandWidth * jitter : frame.x(input),
    y: frame.y(shapValue),
  });
}

function listLegendEntries(surface: Surface, partner: FeatureShap): LegendEntry[] {
  const { name, categories, inputs, colourLow: low, colourHigh: high } = partner;
  if (low === null || high === null) return [];
  const formatInput = partner.isDate
    ? (year: number) => formatDate(year).slice(0, 10)
    : formatNumber;
  const levels: [string, number][] = categories
    ? categories.map((text, code) => [text, (code - low) / (high - low)])
    : [0, 0.5, 1].map((t) => [formatInput(low + t * (high - low)), t]);
  const entries = levels.map(([text, t]) => ({
    text,
    swatch: createDotSwatch(surface, getRampColour(INPUT_RAMP, t)),
  }));
  if (inputs.some(Number.isNaN))
    entries.push({ text: "missing", swatch: createDotSwatch(surface, surface.theme.oob) });
  return [{ text: `${name}:` }, ...entries];
}
