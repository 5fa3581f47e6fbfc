import { expect, test } from "vitest";
import { formatDate, timestampToYear } from "../utils/format";
import { computeDateTicks } from "./date-ticks";

const parseYear = (text: string) => timestampToYear(Date.parse(text));

test("a fractional year is formatted as a date, with the time unless it is midnight", () => {
  expect(formatDate(2024 + 73 / 366)).toBe("2024-03-14");
  expect(formatDate(2023.5)).toBe("2023-07-02 12:00");
  expect(formatDate(1969 + 364 / 365)).toBe("1969-12-31");
});

test.each([
  ["1998-06-01", "2021-01-01", ["2000", "2010", "2020"]],
  ["2023-12-20", "2024-11-01", ["2024-01", "2024-04", "2024-07", "2024-10"]],
  ["2024-02-27T12:00Z", "2024-03-01T12:00Z", ["2024-02-28", "2024-02-29", "2024-03-01"]],
  ["2024-03-14T17:00Z", "2024-03-15T07:00Z", ["14 Mar 18:00", "15 Mar 00:00", "15 Mar 06:00"]],
])("ticks from %s to %s fall on calendar boundaries", (low, high, expectedLabels) => {
  const ticks = computeDateTicks(parseYear(low), parseYear(high), 4);
  expect(ticks.map(([, label]) => label)).toEqual(expectedLabels);
});

test("an axis of any length has at least two ticks, each at the date of its label", () => {
  for (let span = 0.02; span < 300; span *= 1.1) {
    const ticks = computeDateTicks(2024.1, 2024.1 + span, 2);
    expect(ticks.length).toBeGreaterThan(1);
    for (const [year, label] of ticks) expect(year).toBe(parseYear(label));
  }
});
