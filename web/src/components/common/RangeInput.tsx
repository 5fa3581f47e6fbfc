/** A native slider that ignores a touch which scrolls the page. */

import type { ComponentProps } from "preact";
import { useRef } from "preact/hooks";
import { useHorizontalDrag } from "./useHorizontalDrag";

type Props = Pick<ComponentProps<"input">, "aria-label" | "aria-valuetext"> & {
  min: number;
  max: number;
  value: number;
  onChange(value: number): void;
  /** Called with true when a pointer presses the slider, and with false on release. */
  onPressChange?(isPressed: boolean): void;
};

export function RangeInput({ value, onChange, onPressChange, ...attributes }: Props) {
  // Chromium moves the thumb as soon as a touch starts, before the direction is known.
  const deferredValue = useRef<number | undefined>(undefined);
  const { handlers, getPhase } = useHorizontalDrag(() => {
    if (deferredValue.current !== undefined) onChange(deferredValue.current);
    deferredValue.current = undefined;
  });
  return (
    <input
      type="range"
      {...attributes}
      value={value}
      {...handlers}
      onPointerDown={(event) => {
        deferredValue.current = undefined;
        onPressChange?.(true);
        handlers.onPointerDown(event);
      }}
      onPointerUp={(event) => {
        handlers.onPointerUp(event);
        onPressChange?.(false);
      }}
      onPointerCancel={(event) => {
        handlers.onPointerCancel(event);
        onPressChange?.(false);
      }}
      onBlur={() => onPressChange?.(false)}
      onInput={({ currentTarget: input }) => {
        if (getPhase() === "idle" || getPhase() === "dragging")
          return onChange(input.valueAsNumber);
        deferredValue.current = input.valueAsNumber;
        input.valueAsNumber = value;
      }}
    />
  );
}
