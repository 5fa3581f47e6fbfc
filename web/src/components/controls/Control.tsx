/** The control for one setting, made from its entry in the schema. */

import { useId } from "preact/hooks";
import { SCHEMA, type Settings } from "../../generated/schema";
import {
  getOptions,
  type Key,
  type PartialSettings,
  type Range,
  type Value,
} from "../../utils/schema";
import { NumberField, Slider } from "./Slider";

interface Props {
  name: Key;
  settings: Settings;
  onChange(changes: PartialSettings): void;
  /** Lowers the upper bound of the range, where the data allows no more. */
  high?: number;
}

export function Control({ name, settings, onChange, high }: Props) {
  const id = useId();
  const { label, help, range, options, unbounded } = SCHEMA[name];
  const value = settings[name];
  const setValue = (next: Value) => onChange({ [name]: next });
  const inputProps = { id, "aria-describedby": `${id}-help` };
  const clampedRange: Range | null = range && {
    ...range,
    high: Math.min(range.high, high ?? Infinity),
  };
  return (
    <div class={`control control-${typeof value}`}>
      <label for={id} title={help}>
        {label}
      </label>
      {clampedRange ? (
        <>
          <Slider label={label} range={clampedRange} value={value as number} onChange={setValue} />
          <NumberField
            {...inputProps}
            range={unbounded ? { ...clampedRange, high: Number.MAX_VALUE } : clampedRange}
            class={unbounded ? "wide-field" : undefined}
            value={value as number}
            onChange={setValue}
          />
        </>
      ) : options.length ? (
        <select
          {...inputProps}
          value={value as string}
          onChange={(e) => setValue(e.currentTarget.value)}
        >
          {getOptions(name, settings).map((option) => (
            <option key={option.value} value={option.value}>
              {option.label}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...inputProps}
          type="checkbox"
          checked={value as boolean}
          onChange={(event) => setValue(event.currentTarget.checked)}
        />
      )}
      <p class="help" id={`${id}-help`}>
        {options.find((option) => option.value === value)?.help || help}
      </p>
    </div>
  );
}
