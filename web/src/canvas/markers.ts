/** Point markers. Classes differ in shape and colour, and a stroke contrasts with any background. */

import { getClassColour, MAP_INK, MAP_PAPER } from "./palette";

export interface Marker {
  /** 0 is a circle; the rest are polygons. */
  shape: number;
  fill: string;
  stroke: string;
  hollow?: boolean;
}

/** Vertex count, rotation and scale of a triangle, square, diamond, inverted triangle, pentagon. */
const POLYGONS = [
  [3, 0, 1.35],
  [4, Math.PI / 4, 1.2],
  [4, 0, 1.25],
  [3, Math.PI, 1.35],
  [5, 0, 1.12],
];

export function getClassMarker(index: number, classCount: number, hollow = false): Marker {
  const stroke = classCount <= 2 && index === 0 ? MAP_PAPER : MAP_INK;
  return {
    shape: index % (POLYGONS.length + 1),
    fill: getClassColour(index, classCount),
    stroke,
    hollow,
  };
}

export function drawMarker(
  ctx: CanvasRenderingContext2D,
  { shape, fill, stroke, hollow }: Marker,
  x: number,
  y: number,
  radius: number,
): void {
  ctx.beginPath();
  if (shape === 0) ctx.arc(x, y, radius, 0, 2 * Math.PI);
  else {
    const [vertexCount, rotation, scale] = POLYGONS[shape - 1];
    for (let i = 0; i < vertexCount; i++) {
      const angle = rotation + (2 * Math.PI * i) / vertexCount;
      ctx.lineTo(x + scale * radius * Math.sin(angle), y - scale * radius * Math.cos(angle));
    }
    ctx.closePath();
  }
  const strokeWidth = Math.min(1, radius / 3);
  ctx.lineJoin = "round";
  ctx.strokeStyle = stroke;
  ctx.lineWidth = (hollow ? 2.6 : 2) * strokeWidth;
  ctx.stroke();
  ctx.strokeStyle = fill;
  ctx.fillStyle = fill;
  ctx.lineWidth = 1.3 * strokeWidth;
  if (hollow) ctx.stroke();
  else ctx.fill();
}

/** The default radius, which decreases with `pointCount` and increases with the map's `side`. */
export const computeMarkerRadius = (pointCount: number, side: number): number =>
  Math.max(1.4, Math.min(5, Math.sqrt(side) * Math.max(pointCount, 1) ** -0.31));
