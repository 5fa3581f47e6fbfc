/** Students by questions. The arrow keys move between the cells, which are one tab stop. */

import type { GradebookQuestion } from "../../../generated/rpc";
import { describeGrade, KIND_LABELS } from "./gradeLabels";
import { type Grade, type StudentRow, sumPoints } from "./grades";
import { selectedAnswer } from "./selection";

/** The offsets of the row and the question. */
const OFFSETS_BY_KEY: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function moveFocus(event: KeyboardEvent): void {
  const cell = (event.target as Element).closest("td");
  const offsets = OFFSETS_BY_KEY[event.key];
  if (!cell || !offsets) return;
  event.preventDefault();
  const rowIndex = (cell.parentElement as HTMLTableRowElement).rowIndex + offsets[0];
  const nextCell = cell.closest("table")?.rows[rowIndex]?.cells[cell.cellIndex + offsets[1]];
  nextCell?.querySelector("button")?.focus();
}

function getOutcome({ points, mark }: Grade): string {
  if (points === undefined) return "pending";
  if (points === mark.maxPoints) return "full";
  return points ? "partial" : "zero";
}

function formatCell({ points, mark }: Grade): string {
  if (points === undefined) return mark.status === "code" ? "run" : "mark";
  return mark.status === "unanswered" && !points ? "–" : String(points);
}

export function GradeTable(props: { questions: GradebookQuestion[]; rows: StudentRow[] }) {
  const { questions, rows } = props;
  const selected = selectedAnswer.value;
  const hasSelection = rows.some(({ file }) => file.id === selected?.fileId);
  return (
    <div class="scrollable gradebook-table">
      <table class="numbers" aria-label="Marks" onKeyDown={moveFocus}>
        <thead>
          <tr>
            <th scope="col">Student</th>
            <th scope="col">
              Total <span class="help">of {sumPoints(questions.map(({ points }) => points))}</span>
            </th>
            {questions.map(({ id, kind, points, text }, index) => (
              <th key={id} scope="col" title={text}>
                Q{index + 1}{" "}
                <span class="help">
                  {KIND_LABELS[kind]}, {points}
                </span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ file, files, submission, grades, total, unmarkedCount }, rowIndex) => (
            <tr key={submission.studentKey}>
              <th scope="row" title={file.path}>
                <bdi>{submission.student}</bdi>
                {files.length > 1 && <span class="help">{files.length} files</span>}
              </th>
              <td class={unmarkedCount ? "muted" : "gradebook-total"}>
                {total}
                {unmarkedCount > 0 && " so far"}
              </td>
              {grades.map((grade, questionIndex) => {
                const isSelected =
                  selected?.fileId === file.id && selected.questionIndex === questionIndex;
                const isTabStop = hasSelection ? isSelected : !rowIndex && !questionIndex;
                return (
                  <td key={grade.mark.stepId}>
                    <button
                      type="button"
                      data-outcome={getOutcome(grade)}
                      tabIndex={isTabStop ? 0 : -1}
                      aria-pressed={isSelected}
                      title={describeGrade(grade)}
                      onClick={() => {
                        selectedAnswer.value = { fileId: file.id, questionIndex };
                      }}
                    >
                      {formatCell(grade)}
                    </button>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
