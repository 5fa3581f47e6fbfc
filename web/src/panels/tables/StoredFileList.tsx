/** The files that this browser stores for the lab, each with a button to remove it. */

import "./stored-files.css";
import { type FileRecord, fileRecords, unsavedBytes } from "../../state/storedFiles";
import { removeStoredFile } from "../../state/tables";
import { formatCount } from "../../utils/format";

/** The file's name, numbered if an older stored file has the same one. */
export function getFileLabel(record: FileRecord): string {
  const index = fileRecords.value.filter(({ name }) => name === record.name).indexOf(record);
  return index > 0 ? `${record.name} (${index + 1})` : record.name;
}

export function StoredFileList() {
  const records = fileRecords.value;
  if (!records.length) return null;
  return (
    <details class="more stored-files">
      <summary>Your files in this browser ({records.length})</summary>
      <ul>
        {records.map((record) => (
          <li key={record.id}>
            <span>
              {getFileLabel(record)}{" "}
              <span class="muted">
                {formatCount(Math.ceil(record.size / 1000))}&nbsp;kB
                {unsavedBytes.value.has(record.id) && ", not stored"}
              </span>
            </span>
            <button
              type="button"
              aria-label={`Remove ${getFileLabel(record)}`}
              onClick={() => removeStoredFile(record)}
            >
              Remove
            </button>
          </li>
        ))}
      </ul>
    </details>
  );
}
