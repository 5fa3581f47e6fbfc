/** Read-only text with a button that copies it, or selects it if the clipboard is denied. */

import { useId, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  action: string;
  text: string;
  rows: number;
}

export function CopyField({ label, action, text, rows }: Props) {
  const id = useId();
  const field = useRef<HTMLTextAreaElement>(null);
  const [outcome, setOutcome] = useState({ text: "", message: "" });

  async function copyText() {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, message: "Copied." });
    } catch {
      field.current?.focus();
      field.current?.select();
      setOutcome({ text, message: "The clipboard is blocked here. Copy the selected text." });
    }
  }

  return (
    <div class="share-section">
      <h3>
        <label for={id}>{label}</label>
      </h3>
      <textarea
        id={id}
        ref={field}
        class="copy-field"
        readOnly
        rows={rows}
        value={text}
        onFocus={({ currentTarget }) => currentTarget.select()}
      />
      <div class="row">
        <button type="button" class="primary" onClick={copyText}>
          {action}
        </button>
        <span class="muted" role="status">
          {outcome.text === text && outcome.message}
        </span>
      </div>
    </div>
  );
}
