/** What the table dialog has been asked to show, and the ways that a file can arrive. */

import { effect, signal } from "@preact/signals";
import { fileDropHandler } from "../../state/fileInput";
import { showNotice } from "../../state/notices";
import { isPartVisible, settings } from "../../state/settings";
import { getOpenTable, isTableLoading } from "../../state/tables";

/** `columns` is for the table in use; `open` is for a new one, which may have arrived already. */
export type TableDialogRequest = { for: "columns" } | { for: "open"; file?: File };

export const tableDialogRequest = signal<TableDialogRequest | undefined>(undefined);

export const createPastedFile = (text: string) => new File([text], "Pasted table");

export function openFileInDialog(file: File): void {
  tableDialogRequest.value = { for: "open", file };
}

function openExperimentFile(file: File): void {
  tableDialogRequest.value = undefined;
  import("../../state/experiment")
    .then(({ openExperiment }) => openExperiment(file))
    .catch((error: Error) => showNotice(error.message));
}

/** A table can be dropped or pasted anywhere on the page. */
export function listenForFiles(): void {
  const acceptsFiles = () =>
    isPartVisible("data") && (tableDialogRequest.peek() || !document.querySelector("dialog[open]"));
  document.addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  document.addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault(); // or the browser would leave the lab to show the file
    const handler = tableDialogRequest.peek() ? undefined : fileDropHandler.peek();
    if (/\.json$/i.test(file.name)) acceptsFiles() && openExperimentFile(file);
    else if (handler) handler(file);
    else if (acceptsFiles()) openFileInDialog(file);
  });
  document.addEventListener("paste", (event) => {
    if (!acceptsFiles() || (event.target as Element).closest?.("input, textarea")) return;
    // A spreadsheet puts a picture of the cells on the clipboard too, so text comes first.
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const file = text.trim().includes("\n")
      ? createPastedFile(text)
      : event.clipboardData?.files[0];
    if (file) openFileInDialog(file);
  });
  // Back, or another link, leaves the settings that the dialog was opened for.
  addEventListener("hashchange", () => {
    tableDialogRequest.value = undefined;
  });
  requestMissingTable();
}

/** Opens the dialog if the page was opened with a table that this browser does not store. */
function requestMissingTable(): void {
  effect(function (this: { dispose(): void }) {
    if (isTableLoading.value) return;
    const isMissing = settings.value.data === "table" && !getOpenTable(settings.value);
    if (isMissing && isPartVisible("data")) tableDialogRequest.value ??= { for: "open" };
    this.dispose();
  });
}
