/** Legends and colour bars, drawn on the canvas so that an exported picture has them too. */

import {
  type AxisStyle,
  type Box,
  computeTicks,
  drawVerticalText,
  type Surface,
  setTextStyle,
  truncateText,
} from "./axes";
import { getRampColour, type Ramp } from "./palette";

export interface LegendEntry {
  text: string;
  /** Draws the entry's swatch, centred on (x, y). */
  swatch?: (x: number, y: number) => void;
}

const ROW_HEIGHT = 18;
const SWATCH_WIDTH = 20;
const ENTRY_SPACING = 12;
export const COLOUR_BAR_WIDTH = 62;
export const UNTITLED_COLOUR_BAR_WIDTH = 49;

/** Wraps entries into rows. Returns their size, and a function that draws them. */
export function layOutLegend(surface: Surface, entries: LegendEntry[], width: number) {
  const { ctx } = surface;
  setTextStyle(surface, "left");
  let [x, row, maxRowWidth] = [0, 0, 0];
  const positionedEntries = entries.map((entry) => {
    const indent = entry.swatch ? SWATCH_WIDTH : 0;
    const text = truncateText(ctx, entry.text, width - indent);
    const length = indent + ctx.measureText(text).width;
    if (x > 0 && x + length > width) [x, row] = [0, row + 1];
    maxRowWidth = Math.max(maxRowWidth, x + length);
    x += length + ENTRY_SPACING;
    return { ...entry, text, indent, x: x - length - ENTRY_SPACING, y: (row + 0.5) * ROW_HEIGHT };
  });
  const draw = (left: number, top: number) => {
    for (const { text, swatch, indent, x, y } of positionedEntries) {
      swatch?.(left + x + 8, top + y);
      setTextStyle(surface, "left");
      ctx.fillText(text, left + x + indent, top + y);
    }
  };
  return { width: maxRowWidth, height: entries.length ? (row + 1) * ROW_HEIGHT : 0, draw };
}

export function createLineSwatch({ ctx }: Surface, colour: string, dash: number[] = []) {
  return (x: number, y: number) => {
    ctx.save();
    ctx.strokeStyle = colour;
    ctx.lineWidth = 2;
    ctx.setLineDash(dash);
    ctx.beginPath();
    ctx.moveTo(x - 8, y);
    ctx.lineTo(x + 8, y);
    ctx.stroke();
    ctx.restore();
  };
}

/** Draws a colour bar to the right of `box`. Multiple ramps share one scale, side by side. */
export function drawColourBar(surface: Surface, box: Box, ramps: Ramp[], axis: AxisStyle): void {
  const { ctx, theme } = surface;
  const { top, height } = box;
  const left = box.left + box.width + 8;
  const barWidth = 12;
  ramps.forEach((ramp, i) => {
    const gradient = ctx.createLinearGradient(0, top + height, 0, top);
    for (let stop = 0; stop <= 16; stop++)
      gradient.addColorStop(stop / 16, getRampColour(ramp, stop / 16));
    ctx.fillStyle = gradient;
    ctx.fillRect(left + (i * barWidth) / ramps.length, top, barWidth / ramps.length, height);
  });
  setTextStyle(surface, axis.isDate ? "center" : "left");
  for (const [value, text] of computeTicks(axis, 4)) {
    const y = top + height * (1 - (value - axis.low) / (axis.high - axis.low));
    if (!axis.isDate) ctx.fillText(text, left + barWidth + 3, y, 26);
    // A date is too wide for the margin, so it is rotated, and omitted if the canvas would clip it.
    else if (y > ctx.measureText(text).width / 2)
      drawVerticalText(surface, text, left + barWidth + 12, y);
  }
  setTextStyle(surface, "center", theme.ink, 500);
  const title = truncateText(ctx, axis.label, height);
  drawVerticalText(surface, title, left + COLOUR_BAR_WIDTH - 15, top + height / 2);
}
