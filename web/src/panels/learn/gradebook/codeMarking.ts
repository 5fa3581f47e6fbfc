/** Runs the class's code in the sandbox, and records each verdict. Only a click may start it. */

import { signal } from "@preact/signals";
import { markSubmissions } from "../../../sandbox/marking";
import { type Gradebook, PUBLISH_INTERVAL_MS } from "./gradebookState";
import { type CodeVerdict, getVerdictKey, type StudentRow } from "./grades";

/** Counts students. Undefined unless code is running. */
export const codeRun = signal<{ doneCount: number; totalCount: number } | undefined>(undefined);

const POLL_INTERVAL_MS = 100;

let controller: AbortController | undefined;

export function stopCodeRun(): void {
  controller?.abort();
  codeRun.value = undefined;
}

/** The answers whose code has no verdict, in a list for each student who has any. */
export const listUnrunCode = (rows: StudentRow[]) =>
  rows
    .map(({ file, grades }) =>
      grades.flatMap(({ mark, verdict }) =>
        mark.status === "code" && mark.exercise && !verdict
          ? {
              key: getVerdictKey(file.id, mark.stepId),
              exerciseId: mark.exercise,
              code: mark.answer,
            }
          : [],
      ),
    )
    .filter((answers) => answers.length);

/** Rejects if the sandbox is unavailable. The answers that did not run then keep no mark. */
export async function runSubmittedCode(gradebook: Gradebook): Promise<void> {
  if (codeRun.peek()) return;
  const { rows, pendingFiles, verdicts } = gradebook;
  // Once all has run, the failures are run again: a busy computer can cause a timeout.
  if (!listUnrunCode(rows.peek()).length && !pendingFiles.peek().length) {
    verdicts.value = new Map([...verdicts.peek()].filter(([, { isPassed }]) => isPassed));
  }
  const ownController = new AbortController();
  controller = ownController;
  // The click covers the files that the engine is still marking, but none that is added later.
  const files = [...rows.peek().map(({ file }) => file), ...pendingFiles.peek()];
  const fileIds = new Set(files.map(({ id }) => id));
  let doneCount = 0;
  try {
    while (!ownController.signal.aborted) {
      const submissions = listUnrunCode(rows.peek().filter(({ file }) => fileIds.has(file.id)));
      const pendingCount = pendingFiles.peek().filter(({ id }) => fileIds.has(id)).length;
      if (!submissions.length && !pendingCount) break;
      const totalCount = doneCount + submissions.length + pendingCount;
      codeRun.value = { doneCount, totalCount };
      if (!submissions.length)
        await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
      await runCodeBatch(gradebook, submissions, ownController.signal, () => {
        codeRun.value = { doneCount: ++doneCount, totalCount };
      });
    }
  } finally {
    if (controller === ownController) stopCodeRun();
  }
}

async function runCodeBatch(
  gradebook: Gradebook,
  submissions: ReturnType<typeof listUnrunCode>,
  abortSignal: AbortSignal,
  onProgress: () => void,
): Promise<void> {
  const verdicts = new Map<string, CodeVerdict>();
  function publishVerdicts(): void {
    if (verdicts.size)
      gradebook.verdicts.value = new Map([...gradebook.verdicts.peek(), ...verdicts]);
    verdicts.clear();
  }
  const timer = setInterval(publishVerdicts, PUBLISH_INTERVAL_MS);
  let failure: string | undefined;
  try {
    await markSubmissions(submissions, {
      signal: abortSignal,
      onMarks(index, marks) {
        if (abortSignal.aborted) return;
        for (const [i, { status, message }] of marks.entries()) {
          if (status === "unmarked") failure = message;
          else verdicts.set(submissions[index][i].key, { isPassed: status === "passed", message });
        }
        onProgress();
        if (failure) stopCodeRun();
      },
    });
  } finally {
    clearInterval(timer);
    publishVerdicts();
  }
  if (failure) throw new Error(`${failure} The remaining code has no mark yet: run it again.`);
}
