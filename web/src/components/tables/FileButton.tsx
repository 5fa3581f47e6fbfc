import { useRef } from "preact/hooks";
import "./file-input.css";

const FILE_TYPES = ".csv,.tsv,.txt,.data,.dat,.test,.xlsx,text/*";

interface Props {
  label: string;
  /** Model files may have any name, so their button accepts every file type. */
  kind?: "table" | "model";
  onFile(file: File): void;
}

export function FileButton({ label, kind = "table", onFile }: Props) {
  const isTable = kind === "table";
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        class={isTable ? "primary" : undefined}
        onClick={() => input.current?.click()}
      >
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        accept={isTable ? FILE_TYPES : undefined}
        data-table-file={isTable || undefined}
        data-model-file={!isTable || undefined}
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          currentTarget.value = ""; // so that the same file can be chosen again
          if (file) onFile(file);
        }}
      />
    </>
  );
}
