/** In the rail: the student whose work the lab shows, their answers, and the way back. */

import { useLayoutEffect } from "preact/hooks";
import type { StepMark } from "../../../generated/rpc";
import { assignedCode } from "../../../state/assignedCode";
import { AnswerDetail } from "./AnswerDetail";
import type { Gradebook } from "./gradebookState";
import { type AnswerAddress, reopenAnswer, returnToGradebook } from "./selection";

interface Props {
  gradebook: Gradebook | undefined;
  address: AnswerAddress;
  isBusy: boolean;
}

export function ReopenedWork({ gradebook, address, isBusy }: Props) {
  const { fileId, questionIndex } = address;
  const row = gradebook?.rows.value.find(({ file }) => file.id === fileId);
  useCodeInEditor(row?.grades[questionIndex]?.mark);
  return (
    <div class="stack gradebook-work" aria-busy={isBusy}>
      <button type="button" class="primary" onClick={returnToGradebook}>
        Back to the gradebook
      </button>
      {gradebook && row?.grades[questionIndex] ? (
        <>
          <h3>
            The work of <bdi>{row.submission.student}</bdi>
          </h3>
          <nav class="assignment-steps" aria-label="Questions">
            {row.grades.map(({ mark }, index) => (
              <button
                key={mark.stepId}
                type="button"
                aria-label={`Question ${index + 1}`}
                aria-current={index === questionIndex ? "step" : undefined}
                onClick={() => reopenAnswer(row, index)}
              >
                {index + 1}
              </button>
            ))}
          </nav>
          <AnswerDetail gradebook={gradebook} row={row} index={questionIndex} />
        </>
      ) : (
        <p class="note">{isBusy ? "Marking…" : "This submission is not in the open gradebook."}</p>
      )}
    </div>
  );
}

/** Shows an exercise's answer in the Exercises panel. The teacher's edits to it are not saved. */
function useCodeInEditor(mark: StepMark | undefined): void {
  useLayoutEffect(() => {
    const exerciseId = mark?.exercise;
    if (!exerciseId) return;
    const showCode = (code: string) => {
      assignedCode.value = { exerciseId, code, onChange: showCode };
    };
    showCode(mark.answer);
    return () => {
      assignedCode.value = undefined;
    };
  }, [mark]);
}
