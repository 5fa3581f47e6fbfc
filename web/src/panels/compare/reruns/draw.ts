/** How far the fits of many samples differ: as a map or, on one input, as the fits themselves. */

import { interpolateRdPu } from "d3-scale-chromatic";
import { drawClipped, type Surface } from "../../../canvas/axes";
import { createLineSwatch } from "../../../canvas/legend";
import { drawMapFrame } from "../../../canvas/map-frame";
import { createRamp, parseColour } from "../../../canvas/palette";
import { drawPlotFrame } from "../../../canvas/plot";
import { getMarkers } from "../../../canvas/points";
import { drawTruth, TRUTH_DASH } from "../../../canvas/regression";
import { drawSprites } from "../../../canvas/sprites";
import { drawGrid, drawStepFunction } from "../../../canvas/tree-picture";
import type { RerunSummary } from "../../../generated/rpc";
import type { Run } from "../../../rpc/run";

interface DispersionMap {
  run: Run;
  colour: string;
  summary: RerunSummary;
  mapIndex: number;
  /** The dispersion of that map, and the maximum over all maps. */
  values: Float32Array;
  maxDispersion: number;
}

/** Unlike the model's own map, so that nobody reads it as a probability. */
const DISPERSION_RAMP = createRamp((t) => parseColour(interpolateRdPu(t)));

export function drawDisagreement(
  surface: Surface,
  grid: [number, number],
  picture: DispersionMap,
): void {
  const { run, values, maxDispersion } = picture;
  const { header } = run;
  if (header.kind === "curve") {
    drawFits(surface, grid[0], picture);
    return;
  }
  const classCount = header.classes.length;
  const axis = classCount
    ? {
        label: "Share of fits outvoted",
        low: 0,
        high: Math.max(0.5, maxDispersion),
      }
    : {
        label: `Standard deviation of predicted ${header.target.label}`,
        low: 0,
        high: maxDispersion || 1,
      };
  const note = header.averaging ? "; other features averaged" : "";
  const entries = [{ text: `points: the lab's own sample${note}` }];
  if (!values.some(Boolean)) entries.push({ text: "the fits agree everywhere" });
  const frame = drawMapFrame(surface, run, { ramps: [DISPERSION_RAMP], bar: axis }, [entries]);
  drawGrid(surface, frame, grid, values, { ramp: DISPERSION_RAMP, axis });
  drawSprites(surface, frame, (sheet) => {
    const stamps = getMarkers(header, surface.theme).map(sheet.createMarkerPainter);
    const { x, y, target } = header.train;
    const radius = x.length > 600 ? 1.5 : 2.5;
    for (let i = 0; i < x.length; i++) {
      stamps[classCount ? target[i] : 0](frame.x(x[i]), frame.y(y[i]), radius);
    }
  });
}

function drawFits(
  surface: Surface,
  cells: number,
  { run, colour, summary, mapIndex }: DispersionMap,
): void {
  const { ctx, theme } = surface;
  const { header } = run;
  const { fits, meanFit, mapRounds } = summary;
  if (!fits || !meanFit) return;
  const entries = [
    { text: "each rerun", swatch: createLineSwatch(surface, colour) },
    { text: "mean fit", swatch: createLineSwatch(surface, theme.ink) },
  ];
  if (header.trueCurve) {
    entries.push({
      text: "true curve",
      swatch: createLineSwatch(surface, theme.muted, TRUTH_DASH),
    });
  }
  const frame = drawPlotFrame(surface, header.x, header.y, entries);
  drawClipped(surface, frame, () => {
    ctx.globalAlpha = 0.25;
    for (let from = mapIndex * cells; from < fits.length; from += mapRounds.length * cells) {
      drawStepFunction(surface, frame, fits.subarray(from, from + cells), colour, 1);
    }
    ctx.globalAlpha = 1;
    if (header.trueCurve) drawTruth(surface, frame, header.trueCurve);
    drawStepFunction(
      surface,
      frame,
      meanFit.subarray(mapIndex * cells, (mapIndex + 1) * cells),
      theme.ink,
      2,
    );
  });
}
