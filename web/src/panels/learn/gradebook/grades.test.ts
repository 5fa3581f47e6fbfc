import { expect, test } from "vitest";
import type { GradebookQuestion, MarkedSubmission, StepMark } from "../../../generated/rpc";
import { buildCsvTable, buildRows, type FileResult, rankQuestions } from "./grades";

const QUESTIONS: GradebookQuestion[] = [
  { id: "0", kind: "number", points: 2, text: "" },
  { id: "1", kind: "exercise", points: 2, text: "" },
  { id: "2", kind: "text", points: 2, text: "" },
];

function createSubmission(student: string, isCorrect: boolean, text: string): MarkedSubmission {
  const parts = [
    { status: isCorrect ? "correct" : "incorrect", points: isCorrect ? 2 : 0, answer: "1" },
    { status: "code", points: 0, answer: "pass" },
    { status: "unmarked", points: 0, answer: text },
  ];
  const marks = parts.map((part, i) => ({ ...part, stepId: `${i}`, maxPoints: 2 }) as StepMark);
  return { student, studentKey: student, seed: 0, isOtherRevision: false, marks };
}

const RESULTS = new Map<string, FileResult>([
  ["a", createSubmission("S10", false, "First.")],
  ["b", { problem: "Damaged." }],
  ["c", createSubmission("S9", false, "Other.")],
  ["d", createSubmission("S10", true, "Second.")],
]);
const FILES = [...RESULTS.keys()].map((id) => ({ id, path: `${id}.json`, text: "" }));
const PASSED = new Map([["d/1", { isPassed: true, message: "" }]]);
const buildTable = (chosenFileIds = {}, points = {}) =>
  buildRows(FILES, RESULTS, PASSED, { chosenFileIds, points });

test("the last duplicate counts unless the teacher chooses another", () => {
  expect(buildTable().map(({ file }) => file.id)).toEqual(["c", "d"]);
  expect(buildTable({ S10: "a" }).map(({ file }) => file.id)).toEqual(["c", "a"]);
});

test("the teacher's mark belongs to the answer that was read, and is capped", () => {
  const points = { [buildTable()[1].grades[2].teacherKey]: 5 };
  expect(buildTable({}, points)[1].total).toBe(6);
  expect(buildTable({ S10: "a" }, points)[1].grades[2].points).toBeUndefined();
});

test("unmarked answers and incomplete totals are empty in the CSV, not 0", () => {
  const rows = buildTable({}, { [buildTable()[1].grades[2].teacherKey]: 0.5 });
  expect(buildCsvTable(QUESTIONS, rows).rows).toEqual([
    ["S9", null, 6, 2, 0, null, null, "c.json", "1", "pass", "Other."],
    ["S10", 4.5, 6, 0, 2, 2, 0.5, "d.json", "1", "pass", "Second."],
  ]);
});

test("questions are ranked on the marked answers alone", () => {
  const ranking = rankQuestions(QUESTIONS, buildTable());
  expect(ranking.map(({ index, share, markedCount }) => [index, share, markedCount])).toEqual([
    [0, 0.5, 2],
    [1, 1, 1],
  ]);
});
