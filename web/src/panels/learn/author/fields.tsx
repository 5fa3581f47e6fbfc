/** The editor's labelled inputs. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "../../../components/common/IconButton";
import { useRpc } from "../../../components/common/useRpc";
import type { FigureValue } from "../../../generated/rpc";
import type { PartialSettings } from "../../../utils/schema";
import { formatFigure } from "../lessons/SentenceText";

interface TextProps {
  label: string;
  value: string | undefined;
  isMultiline?: boolean;
  placeholder?: string;
  onChange(value: string): void;
}

export function TextField({ label, value, isMultiline, placeholder, onChange }: TextProps) {
  const props = {
    value: value ?? "",
    placeholder,
    onInput: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: either branch is its control
    <label class="author-field">
      {label}
      {isMultiline ? <textarea rows={3} {...props} /> : <input type="text" {...props} />}
    </label>
  );
}

interface NumberProps {
  label: string;
  value: number | undefined;
  placeholder: string;
  onChange(value: number | undefined): void;
}

export function NumberInput({ label, value, placeholder, onChange }: NumberProps) {
  // Keep the text as typed while it means `value`, so that "0.0" can become "0.05".
  const [typedText, setTypedText] = useState("");
  const parseText = (text: string) => (text ? Number(text) : undefined);
  return (
    <label class="author-field">
      {label}
      <input
        type="number"
        min={0}
        step="any"
        value={parseText(typedText) === value ? typedText : (value ?? "")}
        placeholder={placeholder}
        onInput={({ currentTarget }) => {
          setTypedText(currentTarget.value);
          onChange(parseText(currentTarget.value));
        }}
      />
    </label>
  );
}

interface ListProps<T> {
  noun: string;
  items: T[];
  onChange(items: T[]): void;
  renderItem(item: T, update: (changes: Partial<T>) => void, index: number): ComponentChildren;
}

export function ListField<T>({ noun, items, onChange, renderItem }: ListProps<T>) {
  const updateItem = (index: number, changes: Partial<T>) =>
    onChange(items.map((item, i) => (i === index ? { ...item, ...changes } : item)));
  return (
    <>
      {items.map((item, index) => (
        <div key={index} class="author-item">
          <div>{renderItem(item, (changes) => updateItem(index, changes), index)}</div>
          <IconButton
            icon="close"
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(items.filter((_, i) => i !== index))}
          />
        </div>
      ))}
    </>
  );
}

interface FigureProps {
  label: string;
  /** The values in the list are those of these settings. */
  settings: PartialSettings;
  selectedName?: string;
  onSelect(figure: FigureValue): void;
}

export function FigureSelect({ label, settings, selectedName = "", onSelect }: FigureProps) {
  const { value, isPending } = useRpc("homework.list_figures", { settings });
  const figures = value?.figures ?? [];
  const isListed = figures.some(({ name }) => name === selectedName);
  return (
    <label class="author-field">
      {label}
      <select
        aria-busy={isPending}
        value={isListed ? selectedName : ""}
        onChange={({ currentTarget }) => {
          const figure = figures.find(({ name }) => name === currentTarget.value);
          if (figure) onSelect(figure);
        }}
      >
        <option value="">{value ? "Choose a figure…" : "Computing…"}</option>
        {figures.map(({ name, number }) => (
          <option key={name} value={name}>
            {name} = {formatFigure(number)}
          </option>
        ))}
      </select>
    </label>
  );
}
