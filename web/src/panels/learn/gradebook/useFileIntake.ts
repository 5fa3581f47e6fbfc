/** Adds chosen or dropped files to the open gradebook. While mounted, it takes every file drop. */

import { useLayoutEffect, useState } from "preact/hooks";
import { openGradebook } from "./selection";
import { type DroppedFile, listDroppedFiles, readSubmissionFiles } from "./submissionFiles";

export function useFileIntake() {
  const [errorMessage, setErrorMessage] = useState("");
  const [readCount, setReadCount] = useState(0);

  async function addFiles(files: DroppedFile[] | Promise<DroppedFile[]>): Promise<void> {
    const gradebook = openGradebook.peek();
    if (!gradebook)
      return setErrorMessage("Choose the assignment first, then add the files again.");
    setErrorMessage("");
    setReadCount((count) => count + 1);
    try {
      await gradebook.addFiles(await readSubmissionFiles(await files));
    } catch (error) {
      setErrorMessage(`The files could not be read. ${(error as Error).message}`);
    }
    setReadCount((count) => count - 1);
  }

  useLayoutEffect(() => {
    function handleDrop(event: DragEvent): void {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation(); // or the page would open the first file as a table or an experiment
      addFiles(listDroppedFiles(event.dataTransfer));
    }
    addEventListener("drop", handleDrop, { capture: true });
    return () => removeEventListener("drop", handleDrop, { capture: true });
  }, []);

  return { addFiles, isReading: readCount > 0, errorMessage, setErrorMessage };
}
