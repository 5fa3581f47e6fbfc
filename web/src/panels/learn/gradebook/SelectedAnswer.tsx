/** The answer that is selected in the table, in a form that moves on to the next one to mark. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../../../components/common/IconButton";
import { AnswerDetail, type AnswerProps } from "./AnswerDetail";
import { reopenAnswer, selectedAnswer } from "./selection";

export function SelectedAnswer({ gradebook, row, index }: AnswerProps) {
  const rows = gradebook.rows.value;
  const rowIndex = rows.indexOf(row);
  const nextRow = [...rows.slice(rowIndex + 1), ...rows.slice(0, rowIndex)].find(
    ({ grades }) => grades[index].points === undefined,
  );
  const form = useRef<HTMLFormElement>(null);
  const shouldFocusField = useRef(false);
  useLayoutEffect(() => {
    form.current?.scrollIntoView({ block: "nearest" });
    if (shouldFocusField.current) form.current?.querySelector("input")?.focus();
    shouldFocusField.current = false;
  }, [row.file.id, index]);

  function selectNextAnswer(event: Event): void {
    event.preventDefault();
    if (!nextRow) return;
    shouldFocusField.current = true;
    selectedAnswer.value = { fileId: nextRow.file.id, questionIndex: index };
  }
  function closeAnswer(): void {
    form.current?.closest("dialog")?.querySelector<HTMLElement>("td [aria-pressed=true]")?.focus();
    selectedAnswer.value = undefined;
  }

  return (
    <form ref={form} class="stack" aria-label="Selected answer" onSubmit={selectNextAnswer}>
      <div class="gradebook-heading">
        <h3>
          <bdi>{row.submission.student}</bdi>, question {index + 1}
        </h3>
        <IconButton icon="close" label="Back to the summary" onClick={closeAnswer} />
      </div>
      <AnswerDetail gradebook={gradebook} row={row} index={index}>
        <div class="row">
          {nextRow && (
            <button type="submit" class="primary">
              Next to mark
            </button>
          )}
          <button type="button" onClick={() => reopenAnswer(row, index)}>
            Open in the lab
          </button>
        </div>
      </AnswerDetail>
    </form>
  );
}
