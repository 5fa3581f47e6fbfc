import { expect, test } from "vitest";
import { computeSwarmOffsets } from "./swarm";

test("overlapping dots alternate around the line, and a lone dot stays on it", () => {
  expect(computeSwarmOffsets([10, 10, 10, 50], 4, 20).map((offset) => offset + 0)).toEqual([
    0, 4, -4, 0,
  ]);
});

test("a dense bin is compressed to the maximum offset", () => {
  const offsets = computeSwarmOffsets(Array(101).fill(0), 4, 10);
  expect([Math.min(...offsets), Math.max(...offsets)]).toEqual([-10, 10]);
});
