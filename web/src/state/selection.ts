/** The row or position that the user has selected on the map. */

import { computed } from "@preact/signals";
import type { RunHeader } from "../rpc/snapshots";
import { setting, updateSettings } from "./settings";

export type SelectedPoint =
  { kind: "train" | "test"; id: number } | { kind: "spot"; x: number; y: number };

export const selectedPoint = computed((): SelectedPoint | undefined => {
  const [kind, first, second] = setting.point.value.split("_");
  if (kind === "spot") return { kind, x: Number(first), y: Number(second) };
  return kind === "train" || kind === "test" ? { kind, id: Number(first) } : undefined;
});

export function selectPoint(point: SelectedPoint | undefined): void {
  // A date axis is in years, where 6 significant digits would round to several days.
  const roundCoordinate = (value: number) =>
    Number(value.toPrecision(Math.abs(value) < 1000 ? 6 : 12));
  const parts = point?.kind === "spot" ? [point.x, point.y].map(roundCoordinate) : [point?.id];
  updateSettings({ point: point && [point.kind, ...parts].join("_") });
}

/**
 * On a categorical axis, a spot holds the category's code and not its position, which depends on
 * the training rows. Converts in either direction, and keeps the offset from the category's centre.
 */
function convertSpot(x: number, y: number, header: RunHeader, to: "code" | "position") {
  return [x, y].map((value, axis) => {
    const { codes } = axis ? header.y : header.x;
    if (!codes) return value;
    const index = Math.max(0, Math.min(Math.round(value), codes.length - 1));
    return value - index + (to === "code" ? codes[index] : codes.indexOf(index));
  }) as [number, number];
}

/** Selects the spot at these map coordinates. */
export function selectSpot(position: number[], header: RunHeader): void {
  const [x, y] = convertSpot(position[0], position[1], header, "code");
  selectPoint({ kind: "spot", x, y });
}

/** The map coordinates of `point`, or undefined if it is not drawn. */
export function getPointPosition(
  point: SelectedPoint,
  header: RunHeader,
): [number, number] | undefined {
  if (point.kind === "spot") return convertSpot(point.x, point.y, header, "position");
  const { x, y, ids } = header[point.kind];
  const index = ids.indexOf(point.id);
  return index < 0 ? undefined : [x[index], y[index]];
}
