/** The editor of one feature's value: a number, a date or a category, each possibly missing. */

import { useId, useState } from "preact/hooks";
import { IconButton } from "../../components/common/IconButton";
import { RangeInput } from "../../components/common/RangeInput";
import type { RowField } from "../../generated/rpc";
import { formatDate, timestampToYear, yearToTimestamp } from "../../utils/format";
import { createSliderScale, isValidValue } from "./rowEdits";

interface InputProps {
  id: string;
  field: RowField;
  /** NaN is missing. */
  value: number;
  onChange(value: number): void;
}

export function Field({ field, value, onChange }: Omit<InputProps, "id">) {
  const id = useId();
  const originalValue = field.value ?? Number.NaN;
  const isEdited = !Object.is(value, originalValue);
  const Input = field.labels ? CategoryInput : field.isDate ? DateInput : NumberInput;
  return (
    <div class="whatif-field" data-edited={isEdited}>
      <label for={id} title={field.name}>
        {field.name}
      </label>
      <Input id={id} field={field} value={value} onChange={onChange} />
      {isEdited && (
        <IconButton
          icon="undo"
          label={`Restore ${field.name}`}
          onClick={() => {
            onChange(originalValue);
            document.getElementById(id)?.focus();
          }}
        />
      )}
    </div>
  );
}

function CategoryInput({ id, field, value, onChange }: InputProps) {
  return (
    <select
      id={id}
      value={String(value)}
      onChange={(event) => onChange(Number(event.currentTarget.value))}
    >
      {field.labels?.map((label, i) => (
        <option key={label} value={field.codes[i]}>
          {label}
        </option>
      ))}
      <option value="NaN">(missing)</option>
    </select>
  );
}

/** While an input has focus it keeps the typed text, which may not be a complete value yet. */
function useDraft(text: string) {
  const [draft, setDraft] = useState<string | undefined>(undefined);
  return { setDraft, attributes: { value: draft ?? text, onBlur: () => setDraft(undefined) } };
}

function NumberInput({ id, field, value, onChange }: InputProps) {
  const { min, max, toPosition, toValue } = createSliderScale(
    field.low,
    field.high,
    field.isInteger,
  );
  const isMissing = Number.isNaN(value);
  const text = isMissing
    ? ""
    : String(Math.abs(value) < 1e4 ? Number(value.toPrecision(5)) : value);
  const { setDraft, attributes } = useDraft(text);
  return (
    <>
      <RangeInput
        aria-label={`${field.name}, slider`}
        aria-valuetext={text || "missing"}
        min={min}
        max={max}
        value={isMissing ? min : toPosition(value)}
        onChange={(position) => onChange(toValue(position))}
      />
      <input
        id={id}
        type="number"
        step="any"
        placeholder="missing"
        {...attributes}
        onInput={({ currentTarget: input }) => {
          setDraft(input.value);
          if (input.value ? isValidValue(input.valueAsNumber) : !input.validity.badInput)
            onChange(input.valueAsNumber);
        }}
      />
    </>
  );
}

function DateInput({ id, field, value, onChange }: InputProps) {
  const hasTime = [field.low, field.high, field.value].some((year) =>
    formatDate(year).includes(":"),
  );
  const timestamp = yearToTimestamp(value);
  const text = Number.isNaN(value) ? "" : new Date(timestamp).toISOString();
  const { setDraft, attributes } = useDraft(text.slice(0, hasTime ? 16 : 10));
  return (
    <input
      id={id}
      {...(hasTime ? { type: "datetime-local" } : { type: "date" })}
      max={hasTime ? "9999-12-31T23:59" : "9999-12-31"}
      {...attributes}
      onInput={({ currentTarget: input }) => {
        setDraft(input.value);
        if (input.validity.badInput || input.validity.rangeOverflow) return;
        // `valueAsNumber` reads both types as UTC, and an empty input as NaN.
        const isOriginal = input.valueAsNumber === yearToTimestamp(field.value ?? Number.NaN);
        onChange(isOriginal ? (field.value as number) : timestampToYear(input.valueAsNumber));
      }}
    />
  );
}
