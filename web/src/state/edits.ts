/** Adding, moving and erasing points. data/generated/edits.py defines their text format. */

import { signal } from "@preact/signals";
import { FIRST_ADDED_ID, MAX_EDITS } from "../generated/schema";
import { formatPlural } from "../utils/format";
import { showNotice } from "./notices";
import { notifyWithUndo, setting, updateSettings } from "./settings";

export type Tool = "add" | "paint" | "move" | "erase" | "pick";

export const selectedTool = signal<Tool>("add");
/** The class that new points get. */
export const brushClass = signal(0);

/** A point's x and y, then its class if it has one. Empty for an erased point. */
export type Edits = Map<number, number[]>;

export function parseEdits(text: string): Edits {
  const records = text ? text.split("~").map((record) => record.split("_").map(Number)) : [];
  return new Map(records.map(([id, ...point]) => [id, point]));
}

const formatEdits = (edits: Edits): string | undefined =>
  [...edits].map(([id, point]) => [id, ...point].join("_")).join("~") || undefined;

/** Draws a new sample. Added points stay; edits to the previous sample's points are removed. */
export function changeSeed(seed: number): void {
  if (seed === setting.seed.peek()) return;
  // A blank sheet has no sample: its seed affects only the fit.
  if (setting.data.peek() === "blank") {
    updateSettings({ seed });
    return;
  }
  const edits = parseEdits(setting.edits.peek());
  const added = new Map([...edits].filter(([id]) => id >= FIRST_ADDED_ID));
  updateSettings({ seed, edits: formatEdits(added), point: undefined });
  if (added.size < edits.size) {
    const removed = formatPlural(edits.size - added.size, "edit");
    const kept = added.size ? " The points that you added are kept." : "";
    notifyWithUndo(`Removed ${removed} that moved or erased points of the old sample.${kept}`);
  }
}

export function addPoint(x: number, y: number, label: number): void {
  updateEdits((edits) => {
    edits.set(Math.max(FIRST_ADDED_ID - 1, ...edits.keys()) + 1, createPoint(x, y, label));
  });
}

export function movePoint(id: number, x: number, y: number, label: number): void {
  updateEdits((edits) => edits.set(id, createPoint(x, y, label)));
}

export function erasePoints(ids: number[]): void {
  updateEdits((edits) => {
    for (const id of ids) {
      if (id < FIRST_ADDED_ID) edits.set(id, []);
      else edits.delete(id);
    }
  });
}

function createPoint(x: number, y: number, label: number): number[] {
  const coordinates = [x, y].map((value) => Number(value.toFixed(2)));
  return setting.task.peek() === "classification" ? [...coordinates, label] : coordinates;
}

function updateEdits(apply: (edits: Edits) => void): void {
  const edits = parseEdits(setting.edits.peek());
  apply(edits);
  if (edits.size > MAX_EDITS) {
    showNotice(`The lab keeps up to ${MAX_EDITS} edits. Erase some added points to make room.`);
    return;
  }
  updateSettings({ edits: formatEdits(edits) });
}
