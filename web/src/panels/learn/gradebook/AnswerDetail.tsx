/** One student's answer to one question, with its mark and a field for the teacher's own. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { SentenceText } from "../lessons/SentenceText";
import type { Gradebook } from "./gradebookState";
import { describeGrade } from "./gradeLabels";
import type { Grade, StudentRow } from "./grades";

export interface AnswerProps {
  gradebook: Gradebook;
  row: StudentRow;
  /** The question's index. */
  index: number;
}

export function AnswerDetail(props: AnswerProps & { children?: ComponentChildren }) {
  const { gradebook, row, index, children } = props;
  const grade = row.grades[index];
  const { mark, verdict } = grade;
  return (
    <>
      <p class="muted">{gradebook.assignment.questions[index].text}</p>
      {mark.answer && (
        <div class="note gradebook-answer" dir="auto">
          {mark.exercise ? <code>{mark.answer}</code> : mark.answer}
        </div>
      )}
      <p class="gradebook-verdict">
        <b>{describeGrade(grade)}.</b> {mark.expected && `Expected: ${mark.expected}. `}
        <SentenceText sentence={mark.reason} /> {verdict?.message}
      </p>
      <PointsField key={grade.teacherKey} gradebook={gradebook} grade={grade} />
      {children}
      <p class="help">
        From <bdi>{row.file.path}</bdi>
      </p>
    </>
  );
}

function PointsField({ gradebook, grade }: { gradebook: Gradebook; grade: Grade }) {
  const { teacherKey, teacherPoints, points, mark } = grade;
  // The typed text is kept, since saving is asynchronous and omits an invalid value.
  const [typed, setTyped] = useState<{ text: string; isValid: boolean }>();
  function savePoints({ value, valueAsNumber, validity }: HTMLInputElement): void {
    setTyped({ text: value, isValid: validity.valid });
    gradebook.setTeacherPoints(teacherKey, value && validity.valid ? valueAsNumber : undefined);
  }
  return (
    <>
      <label class="row">
        Your mark
        <input
          type="number"
          min={0}
          max={mark.maxPoints}
          step="any"
          placeholder={teacherPoints === undefined ? points?.toString() : undefined}
          value={typed?.text ?? teacherPoints ?? ""}
          onInput={({ currentTarget }) => savePoints(currentTarget)}
        />
        of {mark.maxPoints}
      </label>
      <ErrorMessage>
        {typed?.isValid === false && `The mark must be a number from 0 to ${mark.maxPoints}.`}
      </ErrorMessage>
    </>
  );
}
