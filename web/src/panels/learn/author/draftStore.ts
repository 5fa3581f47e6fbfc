/** The draft and its undo history, which are saved as they are typed. */

import { computed } from "@preact/signals";
import { createStoredValue } from "../storedValue";
import { createDraft, type Draft } from "./draft";

const MAX_UNDO_COUNT = 20;

interface DraftHistory {
  present: Draft;
  past: Draft[];
  future: Draft[];
}

const store = createStoredValue("lesson-draft", (stored): DraftHistory => {
  const history = Object(stored);
  const isValid = [history.present?.steps, history.past, history.future].every(Array.isArray);
  return isValid ? history : { present: createDraft(), past: [], future: [] };
});

export const draft = computed(() => store.current.value.present);
export const isDraftSaved = store.isSaved;
export const canUndoDraft = computed(() => store.current.value.past.length > 0);
export const canRedoDraft = computed(() => store.current.value.future.length > 0);

let lastTextInput: Element | null = null;

/** Consecutive edits in one text input are one undo step. */
export function setDraft(next: Draft): void {
  const { present, past } = store.current.peek();
  const focused = document.activeElement;
  const textInput = focused?.matches("textarea, [type=text], [type=number]") ? focused : null;
  const isSameEdit = textInput !== null && textInput === lastTextInput;
  lastTextInput = textInput;
  const nextPast = isSameEdit ? past : [...past, present].slice(-MAX_UNDO_COUNT);
  store.setValue({ present: next, past: nextPast, future: [] });
}

export const updateDraft = (changes: Partial<Draft>) => setDraft({ ...draft.peek(), ...changes });

/** Undoes with an `offset` of -1, and redoes with 1. */
export function stepDraftHistory(offset: -1 | 1): void {
  const { present, past, future } = store.current.peek();
  const drafts = [...past, present, ...future];
  const index = past.length + offset;
  lastTextInput = null;
  if (!drafts[index]) return;
  store.setValue({
    present: drafts[index],
    past: drafts.slice(0, index),
    future: drafts.slice(index + 1),
  });
}
