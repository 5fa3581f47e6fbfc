/** Marks the line of a traceback, until the next edit. */

import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const setErrorPosition = StateEffect.define<number | undefined>();
const errorDecoration = Decoration.line({ class: "cm-error-line" });

export const errorLineField = StateField.define({
  create: () => Decoration.none,
  update(decorations, { effects, docChanged }) {
    const effect = effects.find((candidate) => candidate.is(setErrorPosition));
    if (effect?.value !== undefined) return Decoration.set(errorDecoration.range(effect.value));
    return effect || docChanged ? Decoration.none : decorations;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** `line` counts from 1. A syntax error at the end of the code can be one past the last. */
export function markErrorLine(view: EditorView, line: number | undefined): void {
  const { doc } = view.state;
  const position = line ? doc.line(Math.min(line, doc.lines)).from : undefined;
  const scroll = position === undefined ? [] : [EditorView.scrollIntoView(position)];
  view.dispatch({ effects: [setErrorPosition.of(position), ...scroll] });
}
