/** The bars of a waterfall, and one number format for all of its figures. */

import type { WaterfallData } from "../../generated/rpc";
import { formatNumber } from "../../utils/format";

export interface WaterfallStep {
  /** The indices of its features. Only the last step can have several. */
  features: number[];
  value: number;
  start: number;
}

/** Largest first. The features beyond `maxBars` share the last step. */
export function buildSteps(baseValue: number, values: ArrayLike<number>, maxBars: number) {
  const order = Array.from(values, (_, i) => i).sort(
    (a, b) => Math.abs(values[b]) - Math.abs(values[a]),
  );
  const groups = order.slice(0, maxBars).map((feature) => [feature]);
  groups.at(-1)?.push(...order.slice(maxBars));
  let end = baseValue;
  return groups.map((features): WaterfallStep => {
    const [start, value] = [end, features.reduce((sum, feature) => sum + values[feature], 0)];
    end += value;
    return { features, value, start };
  });
}

/** The same decimals for every figure, so that they add up by eye. */
export function createFormatter({ values, output }: Pick<WaterfallData, "values" | "output">) {
  const largest = values.reduce((max, value) => Math.max(max, Math.abs(value)), 0);
  const scale = largest > 1e-12 * Math.abs(output) ? largest : Math.abs(output) || 1;
  const decimals = Math.max(0, Math.min(20, 2 - Math.floor(Math.log10(scale))));
  const format = new Intl.NumberFormat("en-US", {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return (value: number, hasPlusSign = false): string => {
    const magnitude = Math.abs(value);
    const text = decimals > 7 || scale >= 1e9 ? formatNumber(magnitude) : format.format(magnitude);
    if (!/[1-9]/.test(text)) return text;
    return (value < 0 ? "−" : hasPlusSign ? "+" : "") + text;
  };
}
