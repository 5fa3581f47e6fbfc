/** What the curve and the heat map share: their input, and the marks of the two choices. */

import type { Surface } from "../../canvas/axes";
import type { LegendEntry } from "../../canvas/legend";
import type { TuningProgress } from "../../generated/rpc";
import type { ScoreFormat } from "./score-format";

export interface ScoreChart {
  /** None for a learning curve. */
  axes: { label: string; tickLabels: string[] }[];
  metric: ScoreFormat;
  scores?: TuningProgress;
  foldCount: number;
  /** From 1, or 0 for none. */
  selectedFold: number;
  /** The candidate that equals the current settings, or −1. */
  currentIndex: number;
  /** Whether every fold is scored, so that the choices are final. */
  hasChoices: boolean;
}

function strokeMark({ ctx, theme }: Surface, fill?: string): void {
  ctx.lineJoin = "round";
  ctx.strokeStyle = theme.paper;
  ctx.lineWidth = 3.5;
  ctx.stroke();
  ctx.strokeStyle = theme.ink;
  ctx.lineWidth = 1.5;
  ctx.stroke();
  if (!fill) return;
  ctx.fillStyle = fill;
  ctx.fill();
}

function drawBestMark(surface: Surface, x: number, y: number): void {
  const { ctx, theme } = surface;
  ctx.beginPath();
  for (let i = 0; i < 10; i++) {
    const [angle, radius] = [(i * Math.PI) / 5, i % 2 ? 1.8 : 4.5];
    ctx.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  }
  ctx.closePath();
  strokeMark(surface, theme.ink);
}

function drawOneSeMark(surface: Surface, x: number, y: number): void {
  surface.ctx.beginPath();
  surface.ctx.arc(x, y, 6.5, 0, 2 * Math.PI);
  strokeMark(surface);
}

export function drawChoices(
  surface: Surface,
  { scores, hasChoices }: ScoreChart,
  getPosition: (index: number) => [number, number],
): void {
  if (!scores || !hasChoices) return;
  drawOneSeMark(surface, ...getPosition(scores.summary.oneSeIndex));
  drawBestMark(surface, ...getPosition(scores.summary.bestIndex));
}

export const buildChoiceLegend = (surface: Surface, { axes }: ScoreChart): LegendEntry[] =>
  axes.length
    ? [
        { text: "Best", swatch: (x, y) => drawBestMark(surface, x, y) },
        { text: "One-SE choice", swatch: (x, y) => drawOneSeMark(surface, x, y) },
      ]
    : [];
