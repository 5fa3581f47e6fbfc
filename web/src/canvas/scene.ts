/** The inputs of a map drawing. */

import { METHODS } from "../generated/schema";
import type { Run } from "../rpc/run";
import { ScoreRaster } from "./score-raster";
import type { Threshold } from "./shading";

export interface Scene {
  run: Run;
  round: number;
  /** The round whose tree is shown alone, or 0 for the whole ensemble. */
  isolatedRound: number;
  showTest: boolean;
  /** Where the ensemble's boundary is drawn. By default, where the predicted class changes. */
  threshold?: Threshold;
  /** The run on an adjacent map. Both reserve space for the taller legend, so that they align. */
  pairedRun?: Run;
  /** Cached between frames by the canvas's owner, so that one step rasterizes one tree. */
  rasters: { ensemble: ScoreRaster; alone: ScoreRaster };
}

export const createRasters = (): Scene["rasters"] => ({
  ensemble: new ScoreRaster(),
  alone: new ScoreRaster(),
});

/** The scene, followed by a scene of the adjacent run for measuring its legend. */
export const listPairedScenes = (scene: Scene): Scene[] =>
  scene.pairedRun
    ? [scene, { ...scene, run: scene.pairedRun, round: 0, isolatedRound: 0 }]
    : [scene];

/** The encoded size of a point with the default radius. */
export const DEFAULT_POINT_SIZE = 64;

/** The per-point values that set the training points' sizes, if any, and their legend text. */
export function getPointSizing({ run, round, isolatedRound: alone }: Scene) {
  const { bootstrapCounts: draws } = run.rounds[alone];
  if (alone && draws) return { draws, description: "size: times drawn; hollow: out of bag" };
  // A tree alone is shown with the weights that it was fitted to: those after the round before.
  const { pointSizes: sizes } = run.rounds[alone ? alone - 1 : round];
  if (!sizes) return {};
  return {
    sizes,
    description: METHODS[run.settings.method].reweightsRows ? "size: weight" : "size: residual",
  };
}
