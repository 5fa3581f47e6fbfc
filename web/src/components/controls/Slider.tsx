/** Two ways to set a number: roughly with a slider, or exactly by typing it. */

import { useMemo, useState } from "preact/hooks";
import { beginGesture, endGesture } from "../../state/settings";
import type { Range } from "../../utils/schema";
import { RangeInput } from "../common/RangeInput";
import { findStopIndex, listSliderStops } from "./slider-scale";

interface Props {
  range: Range;
  value: number;
  onChange(value: number): void;
}

export function Slider({ label, range, value, onChange }: Props & { label: string }) {
  const stops = useMemo(() => listSliderStops(range), [range.low, range.high, range.step]);
  return (
    <RangeInput
      aria-label={`${label} slider`}
      aria-valuetext={(value === 0 && range.zero) || String(value)}
      min={0}
      max={stops.length - 1}
      value={findStopIndex(stops, value)}
      onPressChange={(isPressed) => (isPressed ? beginGesture() : endGesture())}
      onChange={(index) => onChange(stops[index])}
    />
  );
}

export function NumberField({
  range,
  value,
  onChange,
  ...rest
}: Props & { id: string; class?: string }) {
  // What is being typed, which redraws elsewhere must not overwrite.
  const [draft, setDraft] = useState<string | undefined>(undefined);
  const commitValue = (input: HTMLInputElement) => {
    if (!input.reportValidity()) return;
    setDraft(undefined);
    onChange(input.valueAsNumber || 0);
  };
  return (
    <input
      {...rest}
      type="number"
      required={!range.zero}
      placeholder={range.zero}
      min={range.low}
      max={range.high}
      step={range.step === 1 ? 1 : "any"}
      value={draft ?? (value === 0 && range.zero ? "" : value)}
      onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      onChange={({ currentTarget }) => commitValue(currentTarget)}
      onBlur={() => setDraft(undefined)}
    />
  );
}
