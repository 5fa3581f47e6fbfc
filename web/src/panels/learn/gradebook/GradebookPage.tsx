/** The gradebook's page in the rail: the table in a dialog, or one student's work beside the lab. */

import "../homework/homework.css";
import "./gradebook.css";
import { createPortal } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Dialog } from "../../../components/common/Dialog";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { updateSettings } from "../../../state/settings";
import { AssignmentPicker } from "./AssignmentPicker";
import { ClassResults } from "./ClassResults";
import { stopCodeRun } from "./codeMarking";
import { ReopenedWork } from "./ReopenedWork";
import { openGradebook, reopenedAnswer, savedAssignments, selectAssignment } from "./selection";
import { hasStorageFailed } from "./storedRecord";
import { useFileIntake } from "./useFileIntake";

export function GradebookPage() {
  const gradebook = openGradebook.value;
  const intake = useFileIntake();
  const isRestoring = useLastAssignment(intake.setErrorMessage);
  const hasPendingFiles = Boolean(gradebook?.pendingFiles.value.length);
  useEffect(() => {
    const controller = new AbortController();
    gradebook?.markPendingFiles(controller.signal);
    return () => controller.abort();
  }, [gradebook, hasPendingFiles]);
  useEffect(() => stopCodeRun, [gradebook]);

  const isLoading = isRestoring || intake.isReading || gradebook?.isLoaded.value === false;
  const isBusy = isLoading || hasPendingFiles;
  if (reopenedAnswer.value)
    return <ReopenedWork gradebook={gradebook} address={reopenedAnswer.value} isBusy={isBusy} />;
  // Some layouts hide the rail, and a modal dialog inside it would then block the page unseen.
  return createPortal(
    <Dialog
      title="Gradebook"
      class="gradebook"
      onClose={() => updateSettings({ guide: "lessons" })}
    >
      <div class="stack gradebook-content" aria-busy={isBusy}>
        <AssignmentPicker onError={intake.setErrorMessage} />
        <ErrorMessage>{intake.errorMessage}</ErrorMessage>
        <ErrorMessage>
          {hasStorageFailed.value &&
            "This browser's storage is blocked or full. Download the CSV before you leave the page."}
        </ErrorMessage>
        {gradebook ? (
          <ClassResults key={gradebook} gradebook={gradebook} onFiles={intake.addFiles} />
        ) : (
          <p class="gradebook-empty">
            {isLoading ? "Loading…" : "Choose the assignment, then drop the class's files here."}
          </p>
        )}
      </div>
    </Dialog>,
    document.body,
  );
}

/** Reopens the assignment that was selected last. Returns true until that is done. */
function useLastAssignment(onError: (message: string) => void): boolean {
  const [isRestoring, setRestoring] = useState(!openGradebook.peek());
  const isLoaded = savedAssignments.isLoaded.value;
  useEffect(() => {
    if (!isLoaded || !isRestoring) return;
    const [last] = savedAssignments.current.peek();
    Promise.resolve(last && selectAssignment(last.text))
      .catch((error: Error) => onError(error.message))
      .finally(() => setRestoring(false));
  }, [isLoaded]);
  return isRestoring;
}
