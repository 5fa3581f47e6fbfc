/** What the beeswarm and the dependence plot share: the SHAP axis, and the style of a dot. */

import type { Surface } from "../../canvas/axes";
import { createRamp, getRampColour, getRampPixel, VIRIDIS } from "../../canvas/palette";
import { drawDot } from "../../canvas/plot";
import type { Dot } from "../../components/inspection/DotChart";
import type { FeatureShap } from "../../generated/rpc";

/** Viridis without its ends, which vanish on dark and on light paper. */
export const INPUT_RAMP = createRamp((t) => {
  const pixel = getRampPixel(VIRIDIS, 0.22 + 0.72 * t);
  return [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
});

/** Undefined for a missing value. */
export function getInputColour({ inputs, colourLow, colourHigh }: FeatureShap, row: number) {
  if (Number.isNaN(inputs[row]) || colourLow === null || colourHigh === null) return undefined;
  return getRampColour(INPUT_RAMP, (inputs[row] - colourLow) / (colourHigh - colourLow));
}

/** A range that holds 0 and every value, with a margin. */
export function computeShapRange(features: FeatureShap[]) {
  const low = Math.min(0, ...features.map(({ shapValues }) => Math.min(...shapValues)));
  const high = Math.max(0, ...features.map(({ shapValues }) => Math.max(...shapValues)));
  const margin = 0.04 * (high - low) || 1;
  return { low: low - margin, high: high + margin };
}

export function drawRowDots(
  surface: Surface,
  dots: Dot[],
  radius: number,
  getColour: (row: number) => string | undefined,
  pickedIndex: number,
): void {
  const { ctx, theme } = surface;
  ctx.globalAlpha = 0.85;
  for (const [row, { x, y }] of dots.entries())
    drawDot(surface, x, y, radius, getColour(row) ?? theme.oob);
  ctx.globalAlpha = 1;
  if (pickedIndex < 0) return;
  const { x, y } = dots[pickedIndex];
  drawDot(surface, x, y, 7, theme.ink);
  drawDot(surface, x, y, 5, theme.paper);
  drawDot(surface, x, y, 3.5, getColour(pickedIndex) ?? theme.oob);
}

export const createDotSwatch = (surface: Surface, colour: string) => (x: number, y: number) =>
  drawDot(surface, x, y, 4, colour);
