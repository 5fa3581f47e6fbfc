/** A titled card in the Learn rail. */

import "./card.css";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { IconButton } from "../../components/common/IconButton";
import { canReturnToOwnWork, returnToOwnWork } from "../../state/ownWork";
import { setting, updateSettings } from "../../state/settings";
import { draft } from "./author/draftStore";

interface Props {
  title: string;
  /** Beside the title. */
  detail?: string;
  onClose?(): void;
  children: ComponentChildren;
}

const closePreview = () =>
  updateSettings({ guide: "author", lesson: undefined, source: undefined, step: undefined });

export function Card({ title, detail, onClose, children }: Props) {
  const headingId = useId();
  const isPreview = Boolean(setting.source.value) && setting.lesson.value === draft.value.id;
  return (
    <section class="lesson" aria-labelledby={headingId}>
      <div class="lesson-header">
        {!setting.embed.value && (
          <IconButton
            icon="back"
            label="Lessons and guide"
            onClick={() => updateSettings({ guide: "lessons" })}
          />
        )}
        <h2 id={headingId}>
          {title} {detail && <span class="muted">{detail}</span>}
        </h2>
        {onClose && <IconButton icon="close" label="Close the card" onClick={onClose} />}
      </div>
      {isPreview && (
        <p class="note lesson-preview">
          As a student sees it.{" "}
          <button type="button" class="link" onClick={closePreview}>
            Back to editing
          </button>
        </p>
      )}
      {children}
    </section>
  );
}

export function BackToOwnWork() {
  return canReturnToOwnWork.value ? (
    <button type="button" class="link" onClick={returnToOwnWork}>
      Back to my work
    </button>
  ) : null;
}
