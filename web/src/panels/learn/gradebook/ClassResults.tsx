/** The open gradebook: its actions, the table, and beside it the summary or the selected answer. */

import { useRef, useState } from "preact/hooks";
import { downloadFile } from "../../../components/common/download";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { callEngine } from "../../../rpc/client";
import { formatPlural } from "../../../utils/format";
import { ClassSummary } from "./ClassSummary";
import { codeRun, listUnrunCode, runSubmittedCode, stopCodeRun } from "./codeMarking";
import { GradeTable } from "./GradeTable";
import type { Gradebook } from "./gradebookState";
import { buildCsvTable } from "./grades";
import { SelectedAnswer } from "./SelectedAnswer";
import { selectedAnswer } from "./selection";
import type { DroppedFile } from "./submissionFiles";

interface Props {
  gradebook: Gradebook;
  onFiles(files: DroppedFile[]): void;
}

export function ClassResults({ gradebook, onFiles }: Props) {
  if (!gradebook.fileCount.value)
    return (
      <div class="stack gradebook-empty">
        <h3>Drop the class's files here</h3>
        <p class="muted">
          Single files, a folder, or the zip from your course platform. They stay in this browser.
        </p>
        <AddFilesButton onFiles={onFiles} />
      </div>
    );
  const rows = gradebook.rows.value;
  const address = selectedAnswer.value;
  const selectedRow = rows.find(({ file }) => file.id === address?.fileId);
  return (
    <>
      <Actions gradebook={gradebook} onFiles={onFiles} />
      <div class="gradebook-columns">
        <GradeTable questions={gradebook.assignment.questions} rows={rows} />
        <div class="stack gradebook-detail">
          {selectedRow && address ? (
            <SelectedAnswer gradebook={gradebook} row={selectedRow} index={address.questionIndex} />
          ) : (
            <ClassSummary gradebook={gradebook} />
          )}
        </div>
      </div>
    </>
  );
}

function Actions({ gradebook, onFiles }: Props) {
  const [errorMessage, setErrorMessage] = useState("");
  const rows = gradebook.rows.value;
  const [fileCount, pendingCount] = [
    gradebook.fileCount.value,
    gradebook.pendingFiles.value.length,
  ];
  const unrunCount = listUnrunCode(rows).length;
  const incompleteCount = rows.filter(({ unmarkedCount }) => unmarkedCount).length;
  const rejectedCount = gradebook.rejectedFiles.value.length;
  const hasFailedCode = rows.some(({ grades }) =>
    grades.some((g) => g.verdict?.isPassed === false),
  );
  const run = codeRun.value;

  async function downloadCsv(): Promise<void> {
    const { name, questions } = gradebook.assignment;
    const { csv } = await callEngine("gradebook.write_grades", buildCsvTable(questions, rows));
    downloadFile(`${name}-marks.csv`, csv, "text/csv");
  }
  function clearGradebook(): void {
    if (!confirm("Remove this assignment's submissions and your marks from this browser?")) return;
    stopCodeRun();
    gradebook.clear();
  }
  function startAction(action: () => Promise<void>): void {
    setErrorMessage("");
    action().catch((error: Error) => setErrorMessage(error.message));
  }

  return (
    <>
      <div class="row gradebook-actions">
        <AddFilesButton onFiles={onFiles} />
        {run ? (
          <>
            <label class="row">
              <progress max={run.totalCount} value={run.doneCount} />
              Running code: {run.doneCount} of {run.totalCount}
            </label>
            <button type="button" onClick={stopCodeRun}>
              Stop
            </button>
          </>
        ) : (
          (unrunCount > 0 || hasFailedCode) && (
            <button
              type="button"
              class={unrunCount ? "primary" : undefined}
              onClick={() => startAction(() => runSubmittedCode(gradebook))}
            >
              {unrunCount ? "Run the code" : "Rerun failed code"}
            </button>
          )
        )}
        <button
          type="button"
          disabled={pendingCount > 0 || !rows.length}
          onClick={() => startAction(downloadCsv)}
        >
          Download CSV
        </button>
        <button type="button" onClick={clearGradebook}>
          Clear
        </button>
        <p class="muted" role="status">
          {pendingCount
            ? `Marking: ${fileCount - pendingCount} of ${formatPlural(fileCount, "file")}`
            : `${formatPlural(rows.length, "student")}, ${incompleteCount} with answers to mark.`}
          {rejectedCount > 0 && ` ${formatPlural(rejectedCount, "file")} left out.`}
        </p>
      </div>
      <ErrorMessage>{errorMessage}</ErrorMessage>
    </>
  );
}

function AddFilesButton({ onFiles }: Pick<Props, "onFiles">) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button type="button" onClick={() => input.current?.click()}>
        Add submissions
      </button>
      <input
        ref={input}
        type="file"
        aria-label="Submissions"
        multiple
        hidden
        onChange={({ currentTarget }) => {
          onFiles([...(currentTarget.files ?? [])].map((file) => ({ path: file.name, file })));
          currentTarget.value = "";
        }}
      />
    </>
  );
}
