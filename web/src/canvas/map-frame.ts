/** The axes, colour bar and legend of a map. */

import type { Run } from "../rpc/run";
import { isApplicable } from "../utils/schema";
import {
  type AxisStyle,
  createFrame,
  drawAxes,
  type Frame,
  measureAxisMargin,
  type Surface,
} from "./axes";
import {
  COLOUR_BAR_WIDTH,
  drawColourBar,
  type LegendEntry,
  layOutLegend,
  UNTITLED_COLOUR_BAR_WIDTH,
} from "./legend";
import type { Ramp } from "./palette";
import { TOP_MARGIN, X_AXIS_HEIGHT } from "./plot";

/** Below this width, the colour bar's title moves to the legend so that the map is wider. */
const NARROW_WIDTH = 400;
/** Below this width, as for two maps side by side on a phone, there is no colour bar. */
const MIN_COLOUR_BAR_SURFACE_WIDTH = 230;
const RIGHT_MARGIN = 8;

/**
 * Draws the axes, colour bar and first legend, and returns the map's frame. Space is reserved for
 * the tallest of `legends`, so that adjacent maps align.
 */
export function drawMapFrame(
  surface: Surface,
  { header, settings }: Run,
  { ramps, bar }: { ramps: Ramp[]; bar: AxisStyle },
  legends: LegendEntry[][],
): Frame {
  const isNarrow = surface.width < NARROW_WIDTH;
  const hasBar = surface.width >= MIN_COLOUR_BAR_SURFACE_WIDTH;
  const barWidth = isNarrow ? UNTITLED_COLOUR_BAR_WIDTH : COLOUR_BAR_WIDTH;
  const title = isNarrow ? [{ text: `colour: ${bar.label}` }] : [];
  const layouts = legends.map((entries) =>
    layOutLegend(surface, [...entries, ...title], surface.width - 8),
  );
  const margin = measureAxisMargin(surface, header.y);
  const availableWidth = surface.width - margin - (hasBar ? barWidth : RIGHT_MARGIN);
  const availableHeight =
    surface.height - TOP_MARGIN - X_AXIS_HEIGHT - Math.max(...layouts.map(({ height }) => height));
  // Generated shapes have one unit on both axes: a circle should look like one.
  const side = isApplicable("edits", settings)
    ? Math.min(availableWidth, availableHeight)
    : undefined;
  const [width, height] = [side ?? availableWidth, side ?? availableHeight];
  const box = {
    left: margin + (availableWidth - width) / 2,
    top: TOP_MARGIN + (availableHeight - height) / 2,
    width,
    height,
  };
  const frame = createFrame(box, header.x, header.y, surface.ratio);

  drawAxes(surface, frame, header.x, header.y);
  if (hasBar) drawColourBar(surface, frame, ramps, isNarrow ? { ...bar, label: "" } : bar);
  const [legend] = layouts;
  legend.draw(
    Math.min(frame.left, surface.width - legend.width),
    frame.top + frame.height + X_AXIS_HEIGHT,
  );
  return frame;
}
