/** Opening a file and choosing its columns. Nothing changes in the lab until the choice is made. */

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Dialog } from "../../../components/common/Dialog";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { useRpc } from "../../../components/common/useRpc";
import { engineStatus } from "../../../rpc/client";
import { explicitSettings, replaceData, settings } from "../../../state/settings";
import { getOpenTable } from "../../../state/tables";
import { storeTestFile } from "../../../state/testFile";
import { getOptionLabel, type PartialSettings } from "../../../utils/schema";
import { type TableDialogRequest, tableDialogRequest } from "../dialogRequest";
import { pickChoices } from "./choices";
import { Preview } from "./Preview";
import { ReadingOptions } from "./ReadingOptions";
import { Sources } from "./Sources";
import { useTableDraft } from "./useTableDraft";

const closeDialog = () => {
  tableDialogRequest.value = undefined;
};

export function TableDialog({ request }: { request: TableDialogRequest }) {
  const { data, table, task, target, columns } = settings.value;
  const chosen = pickChoices(settings.value);
  const current =
    request.for === "columns" ? { data, table, task, target, columns, ...chosen } : undefined;
  const file = request.for === "open" ? request.file : undefined;
  const name = current ? (getOpenTable(current)?.name ?? getOptionLabel("data", data)) : file?.name;
  return (
    <Dialog title={name ?? "Open a table"} class="table-dialog" onClose={closeDialog}>
      {current || file ? (
        // If Undo or a host page changes the table in use, the choices start again from it.
        <Choices key={file ?? JSON.stringify(current)} file={file} current={current} />
      ) : (
        <Sources />
      )}
    </Dialog>
  );
}

function Choices({ file, current }: { file?: File; current?: PartialSettings }) {
  const { draft, isReading, usesLink, ...source } = useTableDraft(file, current);
  const canPreview = draft && !isReading && !source.errorMessage;
  // The seed and the test share are not chosen here, but they decide the split that is described.
  const { seed, split } = settings.value;
  const request = { settings: { seed, split, ...draft } };
  const preview = useRpc("tables.preview_table", canPreview ? request : undefined);
  const table = preview.value;
  const isBusy = isReading || preview.isPending;
  const errorMessage = isBusy
    ? undefined
    : (source.errorMessage ?? preview.errorMessage ?? table?.errorMessage);
  const [sheets, setSheets] = useState<string[]>([]);
  useEffect(() => table && setSheets(table.sheets), [table]);

  // A click while the engine is working waits for its answer, so it is neither lost nor stale.
  const [isSubmitted, setSubmitted] = useState(false);
  useLayoutEffect(() => {
    if (!isSubmitted || isBusy) return;
    setSubmitted(false);
    if (!errorMessage && table)
      applyChoices(
        { ...draft, target: table.target, columns: table.columnCodes },
        Boolean(current || usesLink),
      );
  }, [isSubmitted, isBusy]);

  if (!draft && isReading && !Object.keys(source.options).length) return <Waiting />;
  return (
    <>
      {usesLink !== undefined && (
        <label class="note check wrap-text">
          <input
            type="checkbox"
            checked={usesLink}
            onChange={(event) => source.setUsesLink(event.currentTarget.checked)}
          />
          This is the link’s file: use the link’s target, columns and split
        </label>
      )}
      {!draft ? (
        <Sources errorMessage={errorMessage ?? undefined} />
      ) : table ? (
        <Preview table={table} draft={draft} isStale={isBusy} onChange={source.changeDraft} />
      ) : (
        isBusy && <progress aria-label="Reading the table" />
      )}
      {source.fileName !== undefined && (
        <ReadingOptions
          options={source.options}
          sheets={sheets}
          isWorkbook={/\.xlsx$/i.test(source.fileName)}
          onChange={source.setOptions}
        />
      )}
      {draft && (
        <div class="table-actions" aria-busy={isBusy}>
          <ErrorMessage>{errorMessage}</ErrorMessage>
          {isReading && <progress aria-label="Reading the file again" />}
          <button type="button" onClick={closeDialog}>
            Cancel
          </button>
          <button
            type="button"
            class="primary"
            aria-disabled={Boolean(errorMessage)}
            // Leaving a text field reads the file again, which can move this button mid-click.
            onMouseDown={(event) => event.preventDefault()}
            onClick={({ currentTarget }) => {
              currentTarget.focus(); // commits the text field
              setSubmitted(true);
            }}
          >
            Use this table
          </button>
        </div>
      )}
    </>
  );
}

/**
 * `choices` spells out the target and columns, so that a link or a saved experiment does not
 * depend on a later release making the same guesses.
 */
function applyChoices(choices: PartialSettings, isSameTable: boolean): void {
  const { target, columns } = settings.peek();
  const { x, y, vary, splits } = explicitSettings.peek();
  const hasSameFeatures = isSameTable && target === choices.target && columns === choices.columns;
  // A link's tree applies to its file. Reading an open table again can renumber its categories.
  const isLinkFile = settings.peek().data === "table" && !getOpenTable(settings.peek());
  const kept = { x, y, vary, ...(isLinkFile && { splits }) };
  if (choices.testfile) storeTestFile(choices.testfile);
  replaceData({ ...choices, ...(hasSameFeatures ? kept : { vary: undefined }) });
  closeDialog();
}

function Waiting() {
  const isReady = engineStatus.value.state === "ready";
  return (
    <div class="row">
      <progress aria-label="Reading the file" />
      <p role="status">{isReady ? "Reading…" : "Waiting for Python to start…"}</p>
      <button type="button" onClick={closeDialog}>
        Cancel
      </button>
    </div>
  );
}
