import { expect, test } from "vitest";
import { describeCandidate, getAdoptionChanges, listCandidates } from "./candidates";

test("candidates are listed with the last axis varying fastest", () => {
  const axes = [
    { key: "depth", values: [1, 2] },
    { key: "stop", values: [false, true] },
  ];
  expect(listCandidates(axes).map(describeCandidate)).toEqual([
    "Depth 1, Early stopping off",
    "Depth 1, Early stopping on",
    "Depth 2, Early stopping off",
    "Depth 2, Early stopping on",
  ]);
});

test("adopting a candidate resets a hidden setting that it makes applicable", () => {
  const changes = getAdoptionChanges({ xgboost: true }, { lambda: 30, features: 2 });
  expect(changes).toMatchObject({ xgboost: true, lambda: undefined });
  expect(changes).not.toHaveProperty("features");
});
