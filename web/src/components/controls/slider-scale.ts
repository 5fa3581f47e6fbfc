/** The values that a slider's positions stand for. */

import type { Range } from "../../utils/schema";

const DECADES = [0.001, 0.01, 0.1, 1, 10, 100, 1000];
const MANTISSAS = [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 9];

/** Removes floating-point error, as in 0.1 * 3. */
const roundToPrecision = (value: number) => Number(value.toPrecision(10));

/** In ascending order: every step of a linear range, or round numbers on a logarithmic one. */
export function listSliderStops({ low, high, step, log }: Range): number[] {
  if (!log) {
    const length = Math.round((high - low) / step) + 1;
    return Array.from({ length }, (_, i) => roundToPrecision(low + i * step));
  }
  return DECADES.flatMap((decade) =>
    MANTISSAS.map((mantissa) => roundToPrecision(mantissa * decade)),
  ).filter(
    (value) => value >= low && value <= high && Number.isInteger(roundToPrecision(value / step)),
  );
}

/** The index of the first stop that is at least `value`, or else of the last stop. */
export function findStopIndex(stops: number[], value: number): number {
  const index = stops.findIndex((stop) => stop >= value);
  return index < 0 ? stops.length - 1 : index;
}
