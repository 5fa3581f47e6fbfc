/** The inputs for a table: a file, or pasted text. */

import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { FileButton } from "../../../components/tables/FileButton";
import { settings } from "../../../state/settings";
import { getOpenTable } from "../../../state/tables";
import { createPastedFile, openFileInDialog } from "../dialogRequest";

export function Sources({ errorMessage }: { errorMessage?: string }) {
  const isTableMissing = settings.value.data === "table" && !getOpenTable(settings.value);
  return (
    <>
      {errorMessage ? (
        <ErrorMessage>{errorMessage}</ErrorMessage>
      ) : (
        isTableMissing && (
          <p class="note">
            These settings are for a table from a file, which is not stored in this browser. Open
            the same file to carry on with them.
          </p>
        )
      )}
      <div class="drop-zone">
        <FileButton label="Choose a file" onFile={openFileInDialog} />
        <p class="muted">or drop it anywhere: CSV, TSV, space-aligned text or .xlsx</p>
      </div>
      <textarea
        rows={3}
        aria-label="Paste a table"
        placeholder="Or paste cells from a spreadsheet here"
        onPaste={(event) => {
          const text = event.clipboardData?.getData("text/plain");
          if (!text) return;
          event.preventDefault();
          openFileInDialog(createPastedFile(text));
        }}
        onChange={({ currentTarget: { value } }) =>
          value.trim() && openFileInDialog(createPastedFile(value))
        }
      />
      <p class="help">
        The file is read in this browser and never leaves it. Up to 250,000 rows, 1,000 columns, 10
        million cells (3 million in .xlsx), 64 MB and 50 classes.
      </p>
    </>
  );
}
