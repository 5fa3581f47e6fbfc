/** Number and date formatting for the whole page. */

const MISSING_VALUE_TEXT = "–";
const replaceMinusSign = (text: string) => text.replace("-", "−");
const isMissing = (value?: number | null): value is undefined | null => !Number.isFinite(value);

// `toLocaleString` would create a formatter on every call.
const COUNT_FORMAT = new Intl.NumberFormat("en-US");

export const formatCount = (value: number): string => COUNT_FORMAT.format(value);

export const formatPercent = (value?: number | null, decimals = 1): string =>
  isMissing(value) ? MISSING_VALUE_TEXT : replaceMinusSign(`${(100 * value).toFixed(decimals)}%`);

/** To a number of significant digits, with an exponent only for the very small and very large. */
export function formatNumber(value?: number | null, digits = 3): string {
  if (isMissing(value)) return MISSING_VALUE_TEXT;
  const magnitude = Math.abs(value);
  if (magnitude === 0) return "0";
  if (magnitude < 1e-4 || magnitude >= 1e9)
    return replaceMinusSign(value.toExponential(digits - 1));
  return replaceMinusSign(
    magnitude >= 10 ** digits - 0.5 ? formatCount(Math.round(value)) : value.toPrecision(digits),
  );
}

export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const formatPlural = (n: number, noun: string, plural = `${noun}s`): string =>
  `${formatCount(n)} ${n === 1 ? noun : plural}`;

/** The engine encodes a date as its year plus the elapsed fraction of that year, in UTC. */
export function yearToTimestamp(year: number): number {
  const [start, end] = getYearLimits(Math.floor(year));
  return Math.round(start + (year - Math.floor(year)) * (end - start));
}

export function timestampToYear(timestamp: number): number {
  const year = new Date(timestamp).getUTCFullYear();
  const [start, end] = getYearLimits(year);
  return year + (timestamp - start) / (end - start);
}

const getYearLimits = (year: number) => [year, year + 1].map((y) => new Date(0).setUTCFullYear(y));

/** A fractional year as "2024-03-14", or "2024-03-14 12:00" if it is not midnight. */
export function formatDate(year?: number | null): string {
  if (isMissing(year)) return MISSING_VALUE_TEXT;
  const [date, time] = new Date(yearToTimestamp(year)).toISOString().split("T");
  return time.startsWith("00:00") ? date : `${date} ${time.slice(0, 5)}`;
}
