/** The types of a run's snapshots, and names for the keys of its curves. */

import type { CurvesRequest } from "../generated/rpc";

export type { Axis, MapPoints, RoundBatch, RunHeader, RunResult, Snapshot } from "../generated/rpc";

export type Metric = CurvesRequest["metric"];
export type Sample = "train" | "test" | "oob" | "validation";
type SampleCurves = Partial<Record<Sample, Float64Array>>;
/** Metrics besides the error and the loss are absent until selected: see `resolveMetric`. */
export type Curves = Record<"error" | "loss", SampleCurves> & Partial<Record<Metric, SampleCurves>>;
