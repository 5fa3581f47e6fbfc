/** The questions that went worst, and the files that need the teacher's attention. */

import { formatPercent } from "../../../utils/format";
import type { Gradebook } from "./gradebookState";
import { rankQuestions } from "./grades";

const WORST_QUESTION_COUNT = 3;

export function ClassSummary({ gradebook }: { gradebook: Gradebook }) {
  const rows = gradebook.rows.value;
  const rejectedFiles = gradebook.rejectedFiles.value;
  const worstQuestions = rankQuestions(gradebook.assignment.questions, rows)
    .filter(({ share }) => share < 1)
    .slice(0, WORST_QUESTION_COUNT);
  const duplicateRows = rows.filter(({ files }) => files.length > 1);
  const outdatedRows = rows.filter(({ submission }) => submission.isOtherRevision);
  return (
    <>
      <p class="help">Select a mark to read the answer, change the mark or open it in the lab.</p>
      {worstQuestions.length > 0 && (
        <section aria-label="Questions that went worst">
          <h3>Questions that went worst</h3>
          {worstQuestions.map(({ question, index, share, markedCount }) => (
            <div key={question.id}>
              <p class="row space-between">
                <b>Q{index + 1}</b>
                <span class="muted">
                  {formatPercent(share, 0)} of the points, in {markedCount} marked
                </span>
              </p>
              <progress value={share} aria-label={`Share of the points for Q${index + 1}`} />
              <p class="gradebook-excerpt">{question.text}</p>
            </div>
          ))}
        </section>
      )}
      {rejectedFiles.length > 0 && (
        <section aria-label="Files left out">
          <h3 class="row space-between">
            Files left out
            <button
              type="button"
              class="link"
              onClick={() => gradebook.removeFiles(rejectedFiles.map(({ id }) => id))}
            >
              Dismiss
            </button>
          </h3>
          {rejectedFiles.map(({ id, path, problem }) => (
            <p key={id} class="error-message">
              <bdi>{path}</bdi>: {problem}
            </p>
          ))}
        </section>
      )}
      {duplicateRows.length > 0 && (
        <section aria-label="Duplicates">
          <h3>Duplicates</h3>
          <p class="help">The selected file counts: the one added last, unless you choose.</p>
          {duplicateRows.map(({ submission: { student, studentKey }, file, files }) => (
            <fieldset key={studentKey}>
              <legend>
                <bdi>{student}</bdi>
              </legend>
              {files.map(({ id, path }) => (
                <label key={id} class="check wrap-text">
                  <input
                    type="radio"
                    name={`gradebook-${files[0].id}`}
                    checked={id === file.id}
                    onChange={() => gradebook.chooseFile(studentKey, id)}
                  />
                  <bdi>{path}</bdi>
                </label>
              ))}
            </fieldset>
          ))}
        </section>
      )}
      {outdatedRows.length > 0 && (
        <section aria-label="Another revision">
          <h3>Answered another revision</h3>
          <p class="help">These students had another edit of it. They are marked on this one.</p>
          {outdatedRows.map(({ file, submission }) => (
            <bdi key={file.id}>{submission.student}</bdi>
          ))}
        </section>
      )}
    </>
  );
}
