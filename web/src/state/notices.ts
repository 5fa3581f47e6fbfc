/** Messages for the user, shown under the header until they are dismissed. */

import { signal } from "@preact/signals";
import type { UndoEntry } from "./history";

const MAX_NOTICES = 4;

export interface Notice {
  message: string;
  /** The undo step that the notice's Undo button reverts. */
  undoEntry?: UndoEntry;
}

export const notices = signal<Notice[]>([]);

/** Adds a notice. It replaces one with the same `message`; only one notice offers Undo. */
export function showNotice(message: string, undoEntry?: UndoEntry): void {
  const others = notices
    .peek()
    .filter((notice) => notice.message !== message && !(undoEntry && notice.undoEntry));
  notices.value = [...others.slice(1 - MAX_NOTICES), { message, undoEntry }];
}

export function dismissNotice(notice: Notice): void {
  notices.value = notices.peek().filter((other) => other !== notice);
}
