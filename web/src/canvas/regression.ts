/** Regression on one feature: the fit over the points, and the residuals below. */

import { fitsResiduals, getScoreName, hasLogLink } from "../rpc/run";
import {
  createFrame,
  drawAxes,
  drawClipped,
  type Frame,
  measureAxisMargin,
  type Surface,
} from "./axes";
import { createLineSwatch, type LegendEntry, layOutLegend } from "./legend";
import { TOP_MARGIN, X_AXIS_HEIGHT } from "./plot";
import { buildPointLegend, drawPoints, getDefaultRadius } from "./points";
import { getPointSizing, listPairedScenes, type Scene } from "./scene";
import { getMaxAbsolute } from "./shading";
import { drawSprites } from "./sprites";
import { drawStepFunction } from "./tree-picture";

export const TRUTH_DASH = [5, 4];
const UPPER_HEIGHT_FRACTION = 0.66;
const PLOT_SPACING = 14;

export function drawRegression(surface: Surface, scene: Scene): Frame {
  const { theme, ratio } = surface;
  const { run, isolatedRound: alone } = scene;
  const { header } = run;
  const isGradient = fitsResiduals(run);
  // A gradient tree alone makes sense only against the residuals that it was fitted to.
  const round = isGradient && alone ? alone - 1 : scene.round;
  const { ensembleGrid: fit, predictions } = run.rounds[round];
  const plottedValues = alone && !isGradient ? run.rounds[alone].memberGrid : fit;
  const nextTree = isGradient ? run.rounds[round + 1]?.memberGrid : undefined;

  const margin = measureAxisMargin(surface, { label: "", low: -0.5, high: 0.5 });
  const [legend, pairedLegend] = listPairedScenes({ ...scene, round }).map((pairedScene) =>
    layOutLegend(
      surface,
      buildLegend(surface, pairedScene, pairedScene.round),
      surface.width - margin,
    ),
  );
  const availableHeight =
    surface.height -
    TOP_MARGIN -
    PLOT_SPACING -
    X_AXIS_HEIGHT -
    Math.max(legend.height, pairedLegend?.height ?? 0);
  const box = { left: margin, top: TOP_MARGIN, width: surface.width - margin - 10 };
  const upper = createFrame(
    { ...box, height: availableHeight * UPPER_HEIGHT_FRACTION },
    header.x,
    header.y,
    ratio,
  );

  const { x, y } = header.train;
  // Under a log link, a step of δ changes the fit by about the fraction δ. Dividing the residuals
  // by the fit puts them in the same units as the tree that is drawn over them.
  const isRelative = hasLogLink(run);
  const computeResidual = (target: number, prediction: number) =>
    (target - prediction) / (isRelative ? prediction : 1);
  const residuals = y.map((value, i) => computeResidual(value, predictions?.[i] ?? 0));
  // The scale is fixed by round 0, so that the residuals visibly shrink during playback.
  const initialPrediction = run.rounds[0].predictions?.[0] ?? 0;
  const limit =
    1.08 * getMaxAbsolute(y.map((value) => computeResidual(value, initialPrediction))) || 1;
  const label = isRelative ? "Residual / fit" : "Residual";
  const residualAxis = { label, low: -limit, high: limit, grid: true };
  const lowerBox = {
    ...box,
    top: upper.top + upper.height + PLOT_SPACING,
    height: availableHeight - upper.height,
  };
  const lower = createFrame(lowerBox, header.x, residualAxis, ratio);

  const stemOpacity = x.length > 1000 ? 0.3 : 0.6;
  drawAxes(surface, upper, null, { ...header.y, grid: true });
  drawClipped(surface, upper, () => {
    if (header.trueCurve) drawTruth(surface, upper, header.trueCurve);
    drawPoints(surface, upper, scene, (batch) => {
      if (plottedValues !== fit) return;
      const drawStem = batch.createStemPainter(theme.residual, stemOpacity);
      for (let i = 0; i < x.length; i++)
        drawStem(upper.x(x[i]), upper.y(y[i]), upper.y(predictions?.[i] ?? 0));
    });
    if (plottedValues) drawStepFunction(surface, upper, plottedValues, theme.accent, 2.25);
  });

  drawAxes(surface, lower, header.x, residualAxis);
  drawSprites(surface, lower, (batch) => {
    const drawStem = batch.createStemPainter(theme.residual, stemOpacity);
    const drawResidual = batch.createMarkerPainter({
      shape: 0,
      fill: theme.residual,
      stroke: theme.paper,
    });
    const [zero, radius] = [lower.y(0), 0.8 * getDefaultRadius(header, upper)];
    for (let i = 0; i < x.length; i++) drawStem(lower.x(x[i]), lower.y(residuals[i]), zero);
    for (let i = 0; i < x.length; i++) drawResidual(lower.x(x[i]), lower.y(residuals[i]), radius);
  });
  if (nextTree)
    drawClipped(surface, lower, () => drawStepFunction(surface, lower, nextTree, theme.ink, 2));
  legend.draw(margin, lower.top + lower.height + X_AXIS_HEIGHT);
  return upper;
}

function buildLegend(surface: Surface, scene: Scene, round: number): LegendEntry[] {
  const { theme } = surface;
  const { run, isolatedRound: alone } = scene;
  const isGradient = fitsResiduals(run);
  const fitName = isGradient ? `fit before tree ${alone}` : `tree ${alone}`;
  const entries = [
    ...buildPointLegend(surface, scene),
    { text: alone ? fitName : "fit", swatch: createLineSwatch(surface, theme.accent) },
    { text: "residual", swatch: createLineSwatch(surface, theme.residual) },
  ];
  if (run.header.trueCurve) {
    entries.push({
      text: "true curve",
      swatch: createLineSwatch(surface, theme.muted, TRUTH_DASH),
    });
  }
  if (isGradient && round < run.lastReceivedRound) {
    const units = hasLogLink(run) ? `: step in ${getScoreName(run)}` : "";
    const text = (alone ? `tree ${alone}` : "next tree") + units;
    entries.push({ text, swatch: createLineSwatch(surface, theme.ink) });
  }
  const { description } = getPointSizing(scene);
  return description ? [...entries, { text: description }] : entries;
}

export function drawTruth({ ctx, theme }: Surface, frame: Frame, truth: Float32Array): void {
  ctx.beginPath();
  truth.forEach((value, i) => {
    ctx.lineTo(frame.left + ((i + 0.5) * frame.width) / truth.length, frame.y(value));
  });
  ctx.strokeStyle = theme.muted;
  ctx.lineWidth = 1.5;
  ctx.setLineDash(TRUTH_DASH);
  ctx.stroke();
  ctx.setLineDash([]);
}
