/** The table dialog's state: a reading of the file, and the choices made about that reading. */

import { useEffect, useState } from "preact/hooks";
import { readBlobBytes } from "../../../state/fileInput";
import { linkReadOptions } from "../../../state/migrations";
import { explicitSettings, settings } from "../../../state/settings";
import type { ReadOptions } from "../../../state/storedFiles";
import { closeFile, getOpenTable, type OpenedTable, openFile } from "../../../state/tables";
import type { PartialSettings } from "../../../utils/schema";
import {
  createDraft,
  createDraftFromLink,
  fitsLink,
  matchesLinkKinds,
  updateDraft,
} from "./choices";

interface State {
  /** What the user has asked for. The draft is stale until `appliedOptions` is the same object. */
  options: ReadOptions;
  appliedOptions?: ReadOptions;
  /** The last reading that succeeded. */
  reading?: OpenedTable & { sheet?: string };
  draft?: PartialSettings;
  /** Undefined until the link's choices have been offered for this file. */
  usesLink?: boolean;
  errorMessage?: string;
}

/** `file` is a new file. Without one, `current` has the choices for the table in use, if any. */
export function useTableDraft(file: File | undefined, current: PartialSettings | undefined) {
  const [openTable] = useState(() => current && getOpenTable(current));
  const [link] = useState(() => {
    const currentSettings = settings.peek();
    return currentSettings.data === "table" && !getOpenTable(currentSettings)
      ? currentSettings
      : undefined;
  });
  const [state, setState] = useState<State>(() => {
    const options = openTable?.options ?? {};
    const reading = openTable && { ...openTable, sheet: options.sheet };
    return { options, appliedOptions: file ? undefined : options, reading, draft: current };
  });
  const { options, reading } = state;

  function applyLinkChoices(previous: State, usesLink: boolean): State {
    if (!link || !previous.reading) return previous;
    const ownOptions = Object.entries(previous.options).filter(
      ([key]) => !(key in linkReadOptions),
    );
    const nextOptions = { ...Object.fromEntries(ownOptions), ...(usesLink && linkReadOptions) };
    return {
      ...previous,
      usesLink,
      options: Object.keys(linkReadOptions).length ? nextOptions : previous.options,
      draft: usesLink ? createDraftFromLink(link, previous.reading) : createDraft(previous.reading),
    };
  }

  function applyReading(previous: State, opened: OpenedTable): State {
    const { draft, reading } = previous;
    const isSameSheet = draft && reading && reading.sheet === options.sheet;
    const next = {
      options: previous.options,
      appliedOptions: options,
      reading: { ...opened, sheet: options.sheet },
      draft: isSameSheet ? updateDraft(draft, reading, opened) : createDraft(opened),
    };
    if (!link || !fitsLink(link, opened)) return next;
    if (previous.usesLink === undefined) {
      return matchesLinkKinds(link, opened)
        ? applyLinkChoices(next, true)
        : { ...next, usesLink: false };
    }
    if (!previous.usesLink || !isSameSheet) return { ...next, usesLink: false };
    // A kind that the link spells out is a choice, even where it equals the earlier guess.
    return { ...next, usesLink: true, draft: { ...next.draft, columns: draft.columns } };
  }

  useEffect(() => {
    const name = (file ?? openTable)?.name;
    if (name === undefined || options === state.appliedOptions) return;
    const controller = new AbortController();
    let key: string | undefined;
    Promise.resolve(openTable?.bytes ?? readBlobBytes(file as File))
      .then((bytes) => openFile({ name, bytes, options }, controller.signal))
      .then(
        (opened) => {
          key = opened.key;
          setState((previous) => applyReading(previous, opened));
        },
        ({ message }: Error) =>
          setState((previous) => ({ ...previous, appliedOptions: options, errorMessage: message })),
      );
    return () => {
      controller.abort();
      if (key && key !== explicitSettings.peek().table) closeFile(key);
    };
  }, [options]);

  const isReading = options !== state.appliedOptions;
  return {
    draft: state.draft,
    options,
    isReading,
    errorMessage: isReading ? undefined : state.errorMessage,
    fileName: (file ?? openTable)?.name,
    /** Undefined unless the settings came from a link whose choices fit this file. */
    usesLink: reading && state.usesLink,
    setOptions: (options: ReadOptions) => setState((previous) => ({ ...previous, options })),
    setUsesLink: (usesLink: boolean) =>
      setState((previous) => applyLinkChoices(previous, usesLink)),
    changeDraft: (changes: PartialSettings) =>
      setState((previous) => ({ ...previous, draft: { ...previous.draft, ...changes } })),
  };
}
