/** A run as the page keeps it: every round that has arrived, so scrubbing never asks the worker. */

import { LOSSES, METHODS, type Settings } from "../generated/schema";
import { type PartialSettings, resolveSettings } from "../utils/schema";
import type {
  Curves,
  Metric,
  RoundBatch,
  RunHeader,
  RunResult,
  Sample,
  Snapshot,
} from "./snapshots";

/** One round's slice of a chunk's arrays. */
export interface Round {
  boxes?: Uint16Array;
  boxValues?: Float32Array;
  ensembleGrid?: Float32Array;
  memberGrid?: Float32Array;
  predictions?: Float32Array;
  pointSizes?: Uint8Array;
  bootstrapCounts?: Uint8Array;
  /** The feature of the root split. */
  rootFeature?: number;
  alpha?: number;
  error?: number;
}

export interface Run {
  /** What the engine was sent. Pass it to any call that asks about this run. */
  request: PartialSettings;
  settings: Settings;
  header: RunHeader;
  /** Round 0 is the model before any tree. Curves are indexed the same way. */
  rounds: Round[];
  curves: Curves;
  /** The last round that has arrived. */
  lastReceivedRound: number;
  bestTestRounds: RoundBatch["bestTestRounds"];
  result: RunResult | null;
}

/** The run with one more snapshot. A snapshot with a head starts a new run. */
export function appendSnapshot(
  run: Run | undefined,
  request: PartialSettings,
  snapshot: Snapshot,
): Run {
  const { header, batch, result: end } = snapshot;
  const base = header
    ? {
        request,
        settings: resolveSettings(request),
        header,
        rounds: [],
        curves: { error: {}, loss: {} },
      }
    : (run as Run);
  const { rounds, curves }: Pick<Run, "rounds" | "curves"> = base;
  for (const metric of Object.keys(batch.curves) as Metric[]) {
    const metricCurves = curves[metric] ?? {};
    curves[metric] = metricCurves;
    for (const [name, values] of Object.entries(batch.curves[metric])) {
      metricCurves[name as Sample] ??= new Float64Array(base.header.plannedRoundCount + 1).fill(
        Number.NaN,
      );
      metricCurves[name as Sample]?.set(values, rounds.length);
    }
  }
  for (let i = 0; i < batch.roundCount; i++)
    rounds.push(extractRound(batch, i, base.header.channelCount));
  return {
    ...base,
    lastReceivedRound: rounds.length - 1,
    bestTestRounds: batch.bestTestRounds,
    result: end,
  };
}

/** Whether there are features that are not on the map's axes. */
export const isSlice = (header: RunHeader): boolean =>
  header.features.length > header.axisFeatures.length;

/** Whether each tree is a step in the score, rather than a prediction of the target. */
export const fitsResiduals = ({ settings }: Run): boolean => METHODS[settings.method].fitsResiduals;

/** Whether the trees add to the logarithm of the prediction. */
export const hasLogLink = (run: Run): boolean =>
  fitsResiduals(run) && LOSSES[run.settings.loss].logLink;

/** The quantity that a gradient boosting tree adds to in regression, such as "y" or "ln(y)". */
export const getScoreName = (run: Run): string =>
  hasLogLink(run) ? `ln(${run.header.target.label})` : run.header.target.label;

/** The last round that the timeline reaches. */
export const getLastRound = (run: Run): number =>
  run.result ? run.lastReceivedRound : run.header.plannedRoundCount;

/** The round to draw for `requestedRound`. −1 selects the run's final round. */
export const resolveRound = (run: Run, requestedRound: number): number =>
  requestedRound < 0
    ? (run.result?.bestRound ?? run.lastReceivedRound)
    : Math.min(Math.floor(requestedRound), run.lastReceivedRound);

function extractRound(batch: RoundBatch, i: number, channels: number): Round {
  const sliceRound = <A extends Float32Array | Uint8Array>(array: A | null) => {
    const valuesPerRound = (array?.length ?? 0) / batch.roundCount;
    return array?.subarray(i * valuesPerRound, (i + 1) * valuesPerRound) as A | undefined;
  };
  const [start, stop] = [batch.boxEnds?.[i - 1] ?? 0, batch.boxEnds?.[i] ?? 0];
  return {
    boxes: batch.boxes?.subarray(4 * start, 4 * stop),
    boxValues: batch.boxValues?.subarray(channels * start, channels * stop),
    ensembleGrid: sliceRound(batch.ensembleGrid),
    memberGrid: sliceRound(batch.memberGrid),
    predictions: sliceRound(batch.predictions),
    pointSizes: sliceRound(batch.pointSizes),
    bootstrapCounts: sliceRound(batch.bootstrapCounts),
    rootFeature: batch.rootFeatures?.[i],
    alpha: batch.alphas?.[i],
    error: batch.errors?.[i],
  };
}
