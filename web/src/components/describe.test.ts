import { expect, test, vi } from "vitest";
import { describeMap, formatRound, getDatasetName, hasOwnScores } from "./describe";
import { createTestRun } from "./testRun";

vi.mock("../state/tables", () => ({
  getOpenTable: ({ table }: { table: string }) => (table ? { name: table } : undefined),
}));

test.each([
  [{ method: "tree" }, 1, "depth 2"],
  [{ method: "extra" }, 3, "2 trees"],
  [{ method: "gradient" }, 1, "2 trees"],
  [{ method: "gradient" }, 3, "2 rounds"],
  [{ method: "adaboost", learner: "logistic" }, 1, "2 rounds"],
] as const)("round 2 of %j with %d channels is called %s", (settings, channelCount, expected) => {
  expect(formatRound(createTestRun(settings, { header: { channelCount } }), 2)).toBe(expected);
});

test("a long file name is truncated", () => {
  const run = createTestRun({ data: "table", table: "measurements-of-the-second-year.csv" });
  expect(getDatasetName(run)).toBe("measurements-of-the…");
});

test("the map's description has the scores of the round that is shown", () => {
  expect(describeMap(createTestRun({ method: "extra" }), 1, 0)).toBe(
    "Map of the predicted class over x1 and x2. Extra Trees, 1 tree, on Moons with 300 training " +
      "points. Training error 20.0%, test 25.0%.",
  );
});

test("a member that is shown alone has its own scores, never the ensemble's", () => {
  const run = createTestRun({ method: "extra" });
  expect(describeMap(run, 2, 1)).not.toContain("error");
  expect(describeMap(run, 2, 1, { train: 0, test: 0.4 })).toContain("error 0.0%, test 40.0%");
});

test("a tree that is fitted to residuals has no scores", () => {
  const run = createTestRun({ method: "gradient" });
  expect(hasOwnScores(run)).toBe(false);
  expect(describeMap(run, 2, 1)).toMatch(/the step in score.*no error of its own\.$/);
});

test("with a log link, a step is described on the logarithmic scale", () => {
  const run = createTestRun({ data: "diabetes", loss: "poisson" }, { header: { kind: "surface" } });
  expect(describeMap(run, 2, 1)).toContain("the step in ln(y)");
});
