import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { createStepId, type Draft, type DraftStep, selectSteps } from "./draft";
import { formatDraft, parseDraft } from "./draftFile";

const steps: DraftStep[] = [
  { id: "q1", setup: { depth: 2, seed: 4 }, goal: { trees: 9 } },
  { id: "q7", ask: 'A "quote", a \\ and\na line', do: " ", free: [], checks: [] },
];
const draft: Draft = { id: "a", title: "T", summary: "S", steps };

test("a step keeps its inherited set-up when the step before it moves or is deleted", () => {
  expect(selectSteps(steps, [0, 1])).toEqual(steps);
  expect(selectSteps(steps, [1])[0].setup).toEqual({ depth: 2, seed: 4, trees: 9 });
});

test("a new step's id is unused", () => {
  expect(createStepId(steps)).toBe("q8");
});

test("a file omits blank fields, and an assignment's omits the seed", () => {
  const [first, second] = parseDraft(formatDraft({ ...draft, assignment: true })).steps;
  expect(first.setup).toEqual({ depth: 2 });
  expect(second).toEqual({ id: "q7", ask: steps[1].ask, free: [], checks: [] });
  expect(parseDraft(formatDraft(draft)).steps[0]).toEqual(steps[0]);
});

test("editing a version 1 file keeps the fields that have no input", () => {
  const text = `title = "T"
    runs = { blank = { edits = "" } }
    [[steps]]
    mark = "spot"
    often = { samples = 5, exceptions = [] }`;
  expect(parse(formatDraft(parseDraft(text)))).toMatchObject({
    version: 2,
    runs: { blank: { edits: "" } },
    steps: [{ id: "1", mark: "spot", often: { samples: 5, exceptions: [] } }],
  });
});
