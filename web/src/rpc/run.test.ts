import { expect, test } from "vitest";
import { appendSnapshot, getLastRound, getScoreName, resolveRound } from "./run";
import type { Snapshot } from "./snapshots";

/** Rounds 0 and 1, with one box and then two. */
const FIRST_SNAPSHOT = {
  header: { plannedRoundCount: 3, channelCount: 1, target: { label: "y" } },
  batch: {
    roundCount: 2,
    curves: { error: { train: Float64Array.of(0.5, 0.25) } },
    boxEnds: Int32Array.of(1, 3),
    boxes: new Uint16Array(12).map((_, i) => i),
    boxValues: Float32Array.of(1, 2, 3),
    pointSizes: Uint8Array.of(10, 11, 20, 21),
  },
  result: null,
} as unknown as Snapshot;

/** Round 2, after which the fit stops early and keeps round 1. */
const LAST_SNAPSHOT = {
  header: null,
  batch: { roundCount: 1, curves: { error: { train: Float64Array.of(0.125) } } },
  result: { bestRound: 1 },
} as unknown as Snapshot;

test("a batch's arrays are split by round", () => {
  const { rounds } = appendSnapshot(undefined, {}, FIRST_SNAPSHOT);
  expect(rounds).toHaveLength(2);
  expect(rounds[1]).toMatchObject({
    boxes: Uint16Array.of(4, 5, 6, 7, 8, 9, 10, 11),
    boxValues: Float32Array.of(2, 3),
    pointSizes: Uint8Array.of(20, 21),
  });
});

test("later snapshots extend the curves, and an early stop shortens the timeline", () => {
  const partialRun = appendSnapshot(undefined, {}, FIRST_SNAPSHOT);
  expect([getLastRound(partialRun), resolveRound(partialRun, 3)]).toEqual([3, 1]);
  const run = appendSnapshot(partialRun, {}, LAST_SNAPSHOT);
  expect(run.curves.error.train).toEqual(Float64Array.of(0.5, 0.25, 0.125, Number.NaN));
  expect([getLastRound(run), resolveRound(run, 3), resolveRound(run, -1)]).toEqual([2, 2, 1]);
});

test.each([
  ["gradient", "poisson", "ln(y)"],
  ["gradient", "quantile", "y"],
  ["extra", "poisson", "y"],
] as const)("the score of method %s with loss %s is %s", (method, loss, expected) => {
  const run = appendSnapshot(undefined, { data: "diabetes", method, loss }, FIRST_SNAPSHOT);
  expect(getScoreName(run)).toBe(expected);
});
