/** Which choices of target, columns and split survive when a file is opened or read again. */

import type { TablePreview } from "../../../generated/rpc";
import type { Settings } from "../../../generated/schema";
import type { OpenedTable } from "../../../state/tables";
import {
  type Key,
  type PartialSettings,
  pickSettings,
  resolveSettings,
} from "../../../utils/schema";

type InferredChoices = Pick<OpenedTable, "key" | "task" | "columnCodes">;

const CHOICE_KEYS: Key[] = ["transform", "cutoff", "holdout", "splitby", "testvalue", "testfile"];

/** The choices of transform and split. Those at their defaults are undefined. */
export function pickChoices(settings: Settings): PartialSettings {
  const defaults = resolveSettings({ data: settings.data });
  return Object.fromEntries(
    CHOICE_KEYS.map((key) => [key, settings[key] === defaults[key] ? undefined : settings[key]]),
  );
}

/** Applies a new `holdout` or `splitby`. A column of groups or marks stops being a feature. */
export function changeSplit(
  draft: PartialSettings,
  table: Pick<TablePreview, "columns" | "columnCodes">,
  changes: PartialSettings,
): PartialSettings {
  const split = {
    ...pickSettings({}, ["testvalue", "testfile"]),
    holdout: changes.holdout ?? draft.holdout,
    splitby: changes.splitby || undefined,
  };
  const getExcludedIndex = ({ holdout, splitby = 0 }: PartialSettings) =>
    holdout === "group" || holdout === "marked" ? splitby - 1 : -1;
  const codes = [...(draft.columns || table.columnCodes)].map((code, index) => {
    if (index === getExcludedIndex(split)) return code.toLowerCase();
    const isReleased = index === getExcludedIndex(draft) && !table.columns[index].leftOut;
    return isReleased ? code.toUpperCase() : code;
  });
  return { ...split, columns: codes.join("") };
}

/** The reader's guesses alone: nothing is inherited from another file. */
export const createDraft = ({ key, task, columnCodes }: InferredChoices): PartialSettings => ({
  data: "table",
  table: key,
  task,
  target: undefined,
  columns: columnCodes,
  ...pickSettings({}, CHOICE_KEYS),
});

/** The same sheet, read with other options. What was left as guessed follows the new guess. */
export function updateDraft(
  draft: PartialSettings,
  previous: InferredChoices,
  opened: InferredChoices,
): PartialSettings {
  if (previous.columnCodes.length !== opened.columnCodes.length) return createDraft(opened);
  const columnCodes = [...(draft.columns || previous.columnCodes)].map((code, index) =>
    code === previous.columnCodes[index] ? opened.columnCodes[index] : code,
  );
  const followsGuess = !draft.target && draft.task === previous.task;
  const task = followsGuess ? opened.task : draft.task;
  return { ...draft, table: opened.key, task, columns: columnCodes.join("") };
}

/** Whether a link's choices, which name columns by number, can be applied to this file. */
export const fitsLink = (
  { columns, target }: Settings,
  { columnCodes }: InferredChoices,
): boolean => (columns ? columns.length === columnCodes.length : target <= columnCodes.length);

/** Whether applying them would change no column's kind, as is likely for the link's own file. */
export const matchesLinkKinds = (
  { columns }: Settings,
  { columnCodes }: InferredChoices,
): boolean => !columns || columns.toLowerCase() === columnCodes.toLowerCase();

export const createDraftFromLink = (link: Settings, opened: InferredChoices): PartialSettings => ({
  ...createDraft(opened),
  task: link.target || link.columns || link.transform !== "none" ? link.task : opened.task,
  target: link.target || undefined,
  columns: link.columns || opened.columnCodes,
  ...pickChoices(link),
});
