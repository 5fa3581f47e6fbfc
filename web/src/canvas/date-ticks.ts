/** Calendar ticks for an axis in fractional years. d3's time scale would add to the first download. */

import { formatDate, timestampToYear, yearToTimestamp } from "../utils/format";

const [SECOND, MINUTE, HOUR, DAY] = [1e3, 6e4, 36e5, 864e5];
const YEAR = 365.25 * DAY;
const FIXED_STEPS_MS = [
  ...[SECOND, MINUTE].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((count) => count * unit)),
  ...[1, 2, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 2, 4, 7, 14].map((count) => count * DAY),
];
const MONTH_STEPS = [
  1,
  2,
  3,
  6,
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500].map((years) => 12 * years),
];
const MONTH_NAMES = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** The position and label of about `maxCount` ticks, and at least two: one gives no scale. */
export function computeDateTicks(low: number, high: number, maxCount: number): [number, string][] {
  const candidates = [1, 1.5, 2, 3].map((factor) => listTicks(low, high, factor * maxCount));
  return candidates.find((ticks) => ticks.length > 1) ?? candidates[0];
}

function listTicks(low: number, high: number, maxCount: number): [number, string][] {
  const minStepMs = ((high - low) * YEAR) / maxCount;
  const stepMs = FIXED_STEPS_MS.find((step) => step >= minStepMs);
  if (stepMs) {
    return listMultiples(stepMs, yearToTimestamp(low), yearToTimestamp(high)).map((timestamp) => {
      const year = timestampToYear(timestamp);
      return [year, stepMs < DAY ? formatTime(timestamp, stepMs < MINUTE) : formatDate(year)];
    });
  }
  const stepMonths = MONTH_STEPS.find((step) => (step * YEAR) / 12 >= minStepMs) ?? 12_000;
  // Months differ in length, so list one too many at each end and then filter.
  return listMultiples(stepMonths, 12 * low - 1, 12 * high + 1)
    .map((months) => timestampToYear(new Date(0).setUTCFullYear(0, months)))
    .filter((year) => year >= low && year <= high)
    .map((year) => [year, formatDate(year).slice(0, stepMonths < 12 ? 7 : 4)]);
}

function listMultiples(step: number, low: number, high: number): number[] {
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step);
}

/** "14 Mar 06:00", or "06:00:15". A full date would not fit beside a vertical axis. */
function formatTime(timestamp: number, withSeconds: boolean): string {
  const date = new Date(timestamp);
  const time = date.toISOString().slice(11, withSeconds ? 19 : 16);
  return withSeconds ? time : `${date.getUTCDate()} ${MONTH_NAMES[date.getUTCMonth()]} ${time}`;
}
