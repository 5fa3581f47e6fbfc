/** A modal dialog, open for as long as it is rendered. */

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "./Icon";

interface Props {
  title: string;
  onClose(): void;
  class?: string;
  children: ComponentChildren;
}

export function Dialog({ title, onClose, children, class: extraClass = "" }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const headingId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing, rather than only unmounting, restores the previous focus.
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={`dialog ${extraClass}`}
      aria-labelledby={headingId}
      // A file input also fires `cancel`, which bubbles, when its picker is dismissed.
      onCancel={({ target }) => target === dialog.current && onClose()}
    >
      <div class="dialog-header">
        <h2 id={headingId}>{title}</h2>
        <button type="button" class="borderless" aria-label="Close" onClick={onClose}>
          <Icon name="close" />
        </button>
      </div>
      <div class="dialog-body">{children}</div>
    </dialog>
  );
}
