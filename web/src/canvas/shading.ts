/** Maps the score summed at a pixel to a colour, and describes the colour bar. */

import { METHODS } from "../generated/schema";
import type { Run } from "../rpc/run";
import type { RunHeader } from "../rpc/snapshots";
import type { AxisStyle } from "./axes";
import { sumBoxes } from "./box-grid";
import { CONFIDENCE_RAMPS, DIVERGING, getRampPixel, type Ramp, VIRIDIS } from "./palette";

/** For one channel: colours spaced evenly from `low` to `high`. */
export interface ScoreColours {
  table: Ramp;
  low: number;
  high: number;
  /** The sum above which the second class is predicted. By default, half way. */
  boundary?: number;
}

/** For one channel per class. The boundary is where the predicted class changes. */
export type ClassColours = (sums: Float64Array, classIndex: number) => number;

/** The boundary is drawn where the probability of one class passes `probability`. */
export interface Threshold {
  classIndex: number;
  probability: number;
}

export interface Shading {
  /** The rounds to add up, both ends included. */
  from: number;
  to: number;
  colours: ScoreColours | ClassColours;
  ramps: Ramp[];
  bar: AxisStyle;
  threshold?: Threshold;
  /** With a channel per class and a threshold: which side of the boundary the sums are on. */
  isPositive?(sums: Float64Array): boolean;
}

/** Viridis by probability, looked up by log odds. Past ±8 the shade no longer changes. */
const LOG_ODDS_COLOURS: ScoreColours = {
  table: new Uint32Array(4097).map((_, i) =>
    getRampPixel(VIRIDIS, 1 / (1 + Math.exp(8 - i / 256))),
  ),
  low: -8,
  high: 8,
};

export function getEnsembleShading(run: Run, round: number, threshold?: Threshold): Shading {
  const from = { sum: 0, last: round, mean: Math.min(1, round) }[run.header.aggregation];
  return getProbabilityShading(run, from, round, threshold);
}

export function getMemberShading(run: Run, round: number): Shading {
  const { channelCount: channels, aggregation: combine } = run.header;
  if (combine !== "sum") return getProbabilityShading(run, round, round);

  const limit = getStepLimit(run, round);
  const roundRange = { from: round, to: round };
  if (channels > 1) {
    const colours: ClassColours = (sums, classIndex) =>
      getConfidencePixel(classIndex, sums[classIndex] / limit);
    const bar = { label: "Largest step in score", low: 0, high: limit };
    return { ...roundRange, colours, ramps: CONFIDENCE_RAMPS.slice(0, channels), bar };
  }
  const table = METHODS[run.settings.method].reweightsRows ? VIRIDIS : DIVERGING;
  const range = { low: -limit, high: limit };
  const bar = { label: `Step in log-odds of ${getClassLabel(run.header)}`, ...range };
  return { ...roundRange, colours: { table, ...range }, ramps: [table], bar };
}

/**
 * The colour scale's limit for one boosted tree. Averaging over a table's rows can leave almost
 * nothing of a step, so there the limit is the geometric mean with the first tree's: a small step is
 * then pale, but still visible.
 */
export function getStepLimit({ rounds, header }: Run, round: number): number {
  const [firstMax, roundMax] = [1, round].map((i) => {
    const { boxes, boxValues = [], memberGrid } = rounds[i];
    // Averaged boxes overlap, so their sum can exceed each of them.
    const sums = boxes && header.averaging ? sumBoxes(boxes, boxValues, [24, 24]) : memberGrid;
    return Math.max(getMaxAbsolute(boxValues), getMaxAbsolute(sums ?? []));
  });
  return (header.averaging ? Math.max(roundMax, Math.sqrt(roundMax * firstMax)) : roundMax) || 1;
}

export function getMaxAbsolute(values: Iterable<number>): number {
  let max = 0;
  for (const value of values) max = Math.max(max, Math.abs(value));
  return max;
}

function getProbabilityShading(run: Run, from: number, to: number, threshold?: Threshold): Shading {
  const { channelCount: channels, aggregation: combine } = run.header;
  const isAdditive = combine === "sum";
  const count = to - from + 1;
  if (channels === 1) {
    const { classIndex = 1, probability = 0.5 } = threshold ?? {};
    const level = classIndex ? probability : 1 - probability;
    const colours = isAdditive
      ? { ...LOG_ODDS_COLOURS, boundary: Math.log(level / (1 - level)) }
      : { table: VIRIDIS, low: 0, high: count, boundary: level * count };
    const bar = { label: `Probability of ${getClassLabel(run.header)}`, low: 0, high: 1 };
    return { from, to, colours, ramps: [VIRIDIS], bar, threshold };
  }
  const uniformProbability = 1 / channels;
  const getProbability = (sums: Float64Array, classIndex: number) => {
    if (!isAdditive) return sums[classIndex] / count;
    let total = 0;
    for (let k = 0; k < channels; k++) total += Math.exp(sums[k] - sums[classIndex]);
    return 1 / total;
  };
  const colours: ClassColours = (sums, classIndex) =>
    getConfidencePixel(
      classIndex,
      (getProbability(sums, classIndex) - uniformProbability) / (1 - uniformProbability),
    );
  const isPositive =
    threshold &&
    ((sums: Float64Array) => getProbability(sums, threshold.classIndex) > threshold.probability);
  const bar = { label: "Probability of the predicted class", low: uniformProbability, high: 1 };
  return {
    from,
    to,
    colours,
    ramps: CONFIDENCE_RAMPS.slice(0, channels),
    bar,
    threshold,
    isPositive,
  };
}

const getConfidencePixel = (classIndex: number, t: number) =>
  getRampPixel(CONFIDENCE_RAMPS[classIndex % CONFIDENCE_RAMPS.length], t);

/** "Probability of 1" is ambiguous, so a numeric class label includes the column name. */
export function getClassLabel({ classes, target }: RunHeader, index = -1): string {
  const name = classes.at(index) ?? "";
  return Number.isNaN(Number(name)) ? name : `${target.label} = ${name}`;
}
