/** Rounding and formatting of the thresholds that a pointer or a slider chooses. */

import { formatDate, timestampToYear, yearToTimestamp } from "../../utils/format";

interface FeatureRange {
  low: number;
  high: number;
  isDate?: boolean;
}

/** The least number of distinct thresholds in a feature's range: about one for each pixel. */
const MIN_STEP_COUNT = 400;
const DATE_STEPS_MS = [86_400_000, 3_600_000, 60_000, 1000];
/** In years, about 0.03 ms. It keeps a row at exactly the threshold's time on the left side. */
const DATE_ROUNDING_MARGIN = 1e-12;

export const toDateThreshold = (timestamp: number): number =>
  timestampToYear(timestamp) + DATE_ROUNDING_MARGIN;

/** Rounds `value` to a power of ten or a unit of time, so that labels and links stay short. */
export function roundThreshold(value: number, { low, high, isDate }: FeatureRange): number {
  if (isDate) {
    const maxStep = (yearToTimestamp(high) - yearToTimestamp(low)) / MIN_STEP_COUNT;
    const step = DATE_STEPS_MS.find((candidate) => candidate <= maxStep) ?? 1;
    return toDateThreshold(Math.round(yearToTimestamp(value) / step) * step);
  }
  if (!(high > low)) return value;
  const exponent = Math.floor(Math.log10((high - low) / MIN_STEP_COUNT));
  return Number(`${Math.round(value / 10 ** exponent)}e${exponent}`);
}

export function formatThreshold(threshold: number, isDate?: boolean): string {
  if (!Number.isFinite(threshold)) return "∞";
  return isDate
    ? formatDate(threshold)
    : String(Number(threshold.toPrecision(7))).replace("-", "−");
}
