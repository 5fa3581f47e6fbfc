/** What the reader skipped, retyped or assumed. */

import "./file-input.css";

/** Enough that a warning about a damaged row is not collapsed behind a few skipped titles. */
const VISIBLE_NOTE_COUNT = 6;

export function Notes({ notes }: { notes: string[] }) {
  if (!notes.length) return null;
  const renderList = (items: string[]) => (
    <ul>
      {items.map((note) => (
        <li key={note}>{note}</li>
      ))}
    </ul>
  );
  const collapsedNotes =
    notes.length > VISIBLE_NOTE_COUNT + 1 ? notes.slice(VISIBLE_NOTE_COUNT) : [];
  return (
    <div class="note table-notes">
      {renderList(collapsedNotes.length ? notes.slice(0, VISIBLE_NOTE_COUNT) : notes)}
      {collapsedNotes.length > 0 && (
        <details>
          <summary>{collapsedNotes.length} more notes</summary>
          {renderList(collapsedNotes)}
        </details>
      )}
    </div>
  );
}
