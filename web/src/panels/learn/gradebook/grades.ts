/** Combines the engine's marks, the sandbox's verdicts and the teacher's marks into one table. */

import type { GradebookQuestion, MarkedSubmission, StepMark } from "../../../generated/rpc";
import type { FileContent } from "./submissionFiles";

export interface SubmissionFile extends FileContent {
  id: string;
}

export type FileResult = MarkedSubmission | { problem: string };

export interface CodeVerdict {
  isPassed: boolean;
  message: string;
}

export interface TeacherDecisions {
  /** The id of the file that counts, by student key. The default is the file added last. */
  chosenFileIds: Record<string, string>;
  /** By `Grade.teacherKey`. */
  points: Record<string, number>;
}

export interface Grade {
  mark: StepMark;
  verdict?: CodeVerdict;
  /** It includes the answer, so a resubmission keeps the teacher's mark only if it is unchanged. */
  teacherKey: string;
  teacherPoints?: number;
  /** Undefined until the teacher has marked the answer, or its code has run. */
  points?: number;
}

export interface StudentRow {
  file: SubmissionFile;
  /** All of the student's files, including `file`. */
  files: SubmissionFile[];
  submission: MarkedSubmission;
  grades: Grade[];
  /** The sum of the points given so far. */
  total: number;
  unmarkedCount: number;
}

export const getVerdictKey = (fileId: string, stepId: string) => `${fileId}/${stepId}`;

/** Rounded, so that 0.1 + 0.2 is 0.3. */
export const sumPoints = (values: (number | undefined)[]): number =>
  Number(values.reduce((sum: number, value) => sum + (value ?? 0), 0).toFixed(6));

const NAME_ORDER = new Intl.Collator(undefined, { numeric: true });

export function buildRows(
  files: SubmissionFile[],
  results: ReadonlyMap<string, FileResult>,
  verdicts: ReadonlyMap<string, CodeVerdict>,
  decisions: TeacherDecisions,
): StudentRow[] {
  const filesByStudent = new Map<string, SubmissionFile[]>();
  for (const file of files) {
    const result = results.get(file.id);
    if (!result || "problem" in result) continue;
    filesByStudent.set(result.studentKey, [...(filesByStudent.get(result.studentKey) ?? []), file]);
  }
  const rows = [...filesByStudent].map(([studentKey, ownFiles]) => {
    const chosenId = decisions.chosenFileIds[studentKey];
    const file = ownFiles.find(({ id }) => id === chosenId) ?? ownFiles[ownFiles.length - 1];
    const submission = results.get(file.id) as MarkedSubmission;
    const grades = submission.marks.map((mark): Grade => {
      const verdict = verdicts.get(getVerdictKey(file.id, mark.stepId));
      const teacherKey = JSON.stringify([studentKey, mark.stepId, mark.answer]);
      const teacherPoints = decisions.points[teacherKey];
      const points = teacherPoints ?? getComputedPoints(mark, verdict);
      // An edit of the assignment may have lowered `maxPoints` since the teacher marked it.
      const cappedPoints = points && Math.min(points, mark.maxPoints);
      return { mark, verdict, teacherKey, teacherPoints, points: cappedPoints };
    });
    const total = sumPoints(grades.map(({ points }) => points));
    const unmarkedCount = grades.filter(({ points }) => points === undefined).length;
    return { file, files: ownFiles, submission, grades, total, unmarkedCount };
  });
  return rows.sort((a, b) => NAME_ORDER.compare(a.submission.student, b.submission.student));
}

function getComputedPoints(mark: StepMark, verdict?: CodeVerdict): number | undefined {
  if (mark.status === "code") return verdict && (verdict.isPassed ? mark.maxPoints : 0);
  return mark.status === "unmarked" ? undefined : mark.points;
}

/** Each question's share of the available points, among the marked answers. Lowest first. */
export function rankQuestions(questions: GradebookQuestion[], rows: StudentRow[]) {
  return questions
    .map((question, index) => {
      const points = rows.flatMap(({ grades }) => grades[index].points ?? []);
      const share = sumPoints(points) / (points.length * question.points);
      return { question, index, share, markedCount: points.length };
    })
    .filter(({ share }) => Number.isFinite(share))
    .sort((first, second) => first.share - second.share);
}

/** An incomplete total is empty, so that a platform cannot import it as a low mark. */
export function buildCsvTable(questions: GradebookQuestion[], rows: StudentRow[]) {
  const labels = questions.map((_, index) => `Q${index + 1}`);
  const maxTotal = sumPoints(questions.map(({ points }) => points));
  return {
    header: [
      ...["Student", "Total", "Out of", "Unmarked", ...labels, "File"],
      ...labels.map((label) => `${label} answer`),
    ],
    rows: rows.map(({ submission, total, unmarkedCount, grades, file }) => [
      ...[submission.student, unmarkedCount ? null : total, maxTotal, unmarkedCount],
      ...grades.map(({ points }) => points ?? null),
      file.path,
      ...grades.map(({ mark }) => mark.answer),
    ]),
  };
}
