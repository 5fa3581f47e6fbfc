/** The setting `whatif`: a point's key, then its edited values. settings/effects.py validates it. */

/** Values by feature number. NaN is missing, and a category is its code. */
export type RowEdits = Map<number, number>;

/** The limits of the setting's syntax. */
const [MAX_MAGNITUDE, MIN_MAGNITUDE] = [1e99, 1e-99];

export const isValidValue = (value: number): boolean =>
  value === 0 || (Math.abs(value) >= MIN_MAGNITUDE && Math.abs(value) <= MAX_MAGNITUDE);

/** Edits of another point are ignored. */
export function parseRowEdits(text: string, point: string): RowEdits {
  const [editedPoint, ...entries] = text.split("~");
  const pairs = (editedPoint === point ? entries : []).map((entry): [number, number] => {
    const [feature, value] = entry.split("_");
    return [Number(feature), Number.parseFloat(value)];
  });
  return new Map(pairs);
}

export function formatRowEdits(edits: RowEdits, point: string): string | undefined {
  const entries = [...edits]
    .sort(([a], [b]) => a - b)
    .map(([feature, value]) => `${feature}_${Number.isNaN(value) ? "" : value}`.replace("+", ""));
  return entries.length ? [point, ...entries].join("~") : undefined;
}

/**
 * A slider's positions: whole multiples of a power of ten that cover [low, high]. They are round
 * numbers, so that dragging to an end does not put a table's extreme value in the link.
 */
export function createSliderScale(low: number, high: number, isInteger: boolean) {
  const exponent = Math.max(isInteger ? 0 : -30, Math.floor(Math.log10((high - low || 1) / 40)));
  const step = 10 ** exponent;
  return {
    min: Math.floor(low / step),
    max: Math.ceil(high / step),
    toPosition: (value: number) => Math.round(value / step),
    toValue: (position: number) => Number(`${position}e${exponent}`),
  };
}
