/** The training and test points on a map, and their entries in its legend. */

import type { RunHeader } from "../rpc/snapshots";
import { type Frame, type Surface, setTextStyle } from "./axes";
import type { LegendEntry } from "./legend";
import { computeMarkerRadius, drawMarker, getClassMarker, type Marker } from "./markers";
import { getRampColour, MAP_INK, MAP_PAPER, type Theme, VIRIDIS } from "./palette";
import { DEFAULT_POINT_SIZE, getPointSizing, type Scene } from "./scene";
import { drawSprites, type SpriteBatch } from "./sprites";

const TARGET_SHADE_COUNT = 24;
const MAX_LABELLED_POINTS = 600;
const MAX_LEGEND_CLASSES = 10;

/** One marker for each class; on a surface, one for each shade of the target. */
export function getMarkers(header: RunHeader, theme: Theme, hollow = false): Marker[] {
  if (header.kind === "classes") {
    return header.classes.map((_, i) => getClassMarker(i, header.classes.length, hollow));
  }
  if (header.kind === "curve") {
    return [{ shape: 0, fill: hollow ? theme.muted : theme.ink, stroke: theme.paper, hollow }];
  }
  return Array.from({ length: TARGET_SHADE_COUNT }, (_, i) => {
    const t = i / (TARGET_SHADE_COUNT - 1);
    return {
      shape: 0,
      fill: getRampColour(VIRIDIS, t),
      stroke: t < 0.5 ? MAP_PAPER : MAP_INK,
      hollow,
    };
  });
}

export function getMarkerIndex({ kind, target }: RunHeader, value: number): number {
  if (kind !== "surface") return kind === "classes" ? value : 0;
  const t = (value - target.low) / (target.high - target.low);
  return Math.round(Math.max(0, Math.min(1, t)) * (TARGET_SHADE_COUNT - 1));
}

export function getDefaultRadius(header: RunHeader, frame: Frame): number {
  const radius = computeMarkerRadius(
    header.train.ids.length,
    Math.sqrt(frame.width * frame.height),
  );
  return header.kind === "curve" ? Math.max(1.2, 0.7 * radius) : radius;
}

/** Out-of-bag points are hollow too, so test points are hidden while they are shown. */
const showsTestPoints = (scene: Scene) => scene.showTest && !getPointSizing(scene).draws;

/** `drawBackground` adds sprites beneath the points. */
export function drawPoints(
  surface: Surface,
  frame: Frame,
  scene: Scene,
  drawBackground?: (batch: SpriteBatch) => void,
): void {
  const { header } = scene.run;
  const radius = getDefaultRadius(header, frame);
  const { sizes, draws } = getPointSizing(scene);
  const drawBatch = (batch: SpriteBatch) => {
    drawBackground?.(batch);
    const [solid, hollow] = [false, true].map((hollow) =>
      getMarkers(header, surface.theme, hollow).map(batch.createMarkerPainter),
    );
    if (showsTestPoints(scene)) {
      const { x, y, target } = header.test;
      for (let i = 0; i < x.length; i++) {
        hollow[getMarkerIndex(header, target[i])](frame.x(x[i]), frame.y(y[i]), 0.7 * radius);
      }
    }
    const { x, y, target } = header.train;
    for (let i = 0; i < x.length; i++) {
      const drawPoint = (draws?.[i] === 0 ? hollow : solid)[getMarkerIndex(header, target[i])];
      const size = draws
        ? Math.sqrt(Math.min(draws[i], 12) || 1)
        : (sizes?.[i] ?? DEFAULT_POINT_SIZE) / DEFAULT_POINT_SIZE;
      drawPoint(frame.x(x[i]), frame.y(y[i]), Math.max(1, size * radius));
    }
  };
  const inputs = [header, sizes, draws, showsTestPoints(scene), surface.theme];
  drawSprites(surface, frame, drawBatch, drawBackground ? undefined : inputs);
  if (draws && header.kind === "classes" && draws.length <= MAX_LABELLED_POINTS) {
    drawBootstrapCounts(surface, frame, header, draws);
  }
}

function drawBootstrapCounts(
  surface: Surface,
  frame: Frame,
  header: RunHeader,
  draws: Uint8Array,
): void {
  const { ctx, theme } = surface;
  const { x, y, target } = header.train;
  const markers = getMarkers(header, theme);
  setTextStyle(surface, "center");
  ctx.font = `700 ${surface.minFontSize ?? 8}px ${theme.font}`;
  draws.forEach((count, i) => {
    if (count < 2) return;
    ctx.fillStyle = markers[target[i]].stroke;
    ctx.fillText(String(count), frame.x(x[i]), frame.y(y[i]) + 0.5);
  });
}

export function buildPointLegend({ ctx, theme }: Surface, scene: Scene): LegendEntry[] {
  const { header } = scene.run;
  const createEntry = (text: string, marker: Marker): LegendEntry => ({
    text,
    swatch: (x, y) => drawMarker(ctx, marker, x, y, 4),
  });
  const markers = getMarkers(header, theme);
  const entries =
    header.kind === "classes"
      ? header.classes.slice(0, MAX_LEGEND_CLASSES).map((name, i) => createEntry(name, markers[i]))
      : [createEntry("training point", markers[0])];
  const omittedCount = header.classes.length - MAX_LEGEND_CLASSES;
  if (omittedCount > 0) entries.push({ text: `and ${omittedCount} more` });
  if (showsTestPoints(scene)) {
    entries.push(
      createEntry("test point", { shape: 0, fill: theme.muted, stroke: theme.paper, hollow: true }),
    );
  }
  return entries;
}
