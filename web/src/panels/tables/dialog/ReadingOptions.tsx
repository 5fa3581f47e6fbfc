/** Overrides for what a file leaves ambiguous. The reader's notes say when that is needed. */

import { useId } from "preact/hooks";
import type { ReadOptions } from "../../../state/storedFiles";

type Choice = [label: string, value: string | boolean];

const ENCODINGS: Choice[] = [
  ["Detect among all code pages", "any"],
  ["UTF-8", "utf-8"],
  ["UTF-16", "utf-16"],
  ["Western (1252)", "cp1252"],
  ["Central European (1250)", "cp1250"],
  ["Cyrillic (1251)", "cp1251"],
  ["Greek (1253)", "cp1253"],
  ["Turkish (1254)", "cp1254"],
  ["Hebrew (1255)", "cp1255"],
  ["Arabic (1256)", "cp1256"],
  ["Baltic (1257)", "cp1257"],
  ["Thai (874)", "cp874"],
  ["Japanese (932)", "cp932"],
  ["Simplified Chinese", "gb18030"],
  ["Traditional Chinese (950)", "cp950"],
  ["Korean (949)", "cp949"],
];

interface Props {
  options: ReadOptions;
  /** Empty until the workbook has been read. */
  sheets: string[];
  isWorkbook: boolean;
  onChange(options: ReadOptions): void;
}

export function ReadingOptions({ options, sheets, isWorkbook, onChange }: Props) {
  const id = useId();
  const renderSelect = (
    key: Exclude<keyof ReadOptions, "missing">,
    label: string,
    choices: Choice[],
  ) => (
    <div class="control">
      <label for={id + key}>{label}</label>
      <select
        id={id + key}
        value={choices.findIndex(([, value]) => value === options[key])}
        onChange={(e) =>
          onChange({ ...options, [key]: choices[Number(e.currentTarget.value)]?.[1] })
        }
      >
        <option value={-1}>Detect</option>
        {choices.map(([text], i) => (
          <option key={text} value={i}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
  const renderTextField = (
    label: string,
    text: string | undefined,
    placeholder: string,
    parse: (text: string) => ReadOptions,
  ) => (
    <div class="control">
      <label for={id + label}>{label}</label>
      <input
        id={id + label}
        type="text"
        placeholder={placeholder}
        defaultValue={text}
        onChange={({ currentTarget }) =>
          onChange({ ...options, ...parse(currentTarget.value.trim()) })
        }
      />
    </div>
  );
  return (
    <details>
      <summary>How the file is read: header, decimals, missing codes</summary>
      <div class="reading-options">
        {renderSelect("header", "Header", [
          ["Names the columns", true],
          ["There is none", false],
        ])}
        {renderSelect("decimal", "Decimal mark", [
          ["Point: 1,234.5", "."],
          ["Comma: 1.234,5", ","],
        ])}
        {renderSelect("day_first", "Date order", [
          ["Day first: 31/12", true],
          ["Month first: 12/31", false],
        ])}
        {sheets.length
          ? renderSelect(
              "sheet",
              "Sheet",
              sheets.map((name) => [name, name]),
            )
          : isWorkbook
            ? renderTextField("Sheet", options.sheet, "Its name", (text) => ({
                sheet: text || undefined,
              }))
            : renderSelect("encoding", "Encoding", ENCODINGS)}
        {/* The engine splits the text into codes. */}
        {renderTextField("Missing codes", options.missing?.join("; "), "-200, -999", (text) => ({
          missing: text ? [text] : undefined,
        }))}
        {renderSelect("merge_case", "Letter case", [["Yes and yes differ", false]])}
        {renderSelect("detect_formats", "Patterns", [
          ["Off: 1.395 beside 900 is a decimal", false],
        ])}
        {renderSelect("keep_na", "NA", [
          ["A category", true],
          ["A missing value", false],
        ])}
        {renderSelect("detect_missing", "-999 and <null>", [["Ordinary values", false]])}
        {renderSelect("detect_structure", "Merged cells and sep=", [["Ignore them", false]])}
        {renderSelect("allow_damaged", "Damaged rows", [["Skip them and open the file", true]])}
      </div>
    </details>
  );
}
