/** A Python editor. Import it only from a lazily loaded chunk. */

import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { errorLineField, markErrorLine } from "./error-line";
import { editorTheme } from "./theme";
import "./editor.css";

const KEYBOARD_HINT = "Tab indents. Escape, then Tab, leaves the editor.";

interface Props {
  value: string;
  /** Called for the user's edits, and not when `value` changes. */
  onChange?(source: string): void;
  label: string;
  errorLine?: number;
  /** Called by Ctrl+Enter or Command+Enter. */
  onRun?(): void;
  /** Read once, like `label`. Change the `key` to change either. */
  isReadOnly?: boolean;
}

export function CodeEditor(props: Props) {
  const { value, errorLine } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const latestProps = useRef(props);
  latestProps.current = props;

  useLayoutEffect(() => {
    // The page's policy blocks <style>. In a shadow root, CodeMirror adopts a stylesheet instead.
    const root = (host.current as HTMLElement).attachShadow({ mode: "open" });
    const extensions = createExtensions(() => latestProps.current);
    view.current = new EditorView({ doc: value, extensions, parent: root, root });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current as EditorView;
    if (editor.state.doc.toString() === value) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: value },
      annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
    });
  }, [value]);

  useLayoutEffect(() => markErrorLine(view.current as EditorView, errorLine), [errorLine]);

  return (
    <div class="editor">
      {/* biome-ignore lint/a11y/noStaticElementInteractions: keeps keys from the page's shortcuts */}
      <div class="editor-host" ref={host} onKeyDown={(event) => event.stopPropagation()} />
      {!props.isReadOnly && <p class="help editor-hint">{KEYBOARD_HINT}</p>}
    </div>
  );
}

function createExtensions(getProps: () => Props) {
  const { label, isReadOnly = false } = getProps();
  function runCode(): boolean {
    getProps().onRun?.();
    return true;
  }
  return [
    pythonLanguage,
    indentUnit.of("    "),
    indentOnInput(),
    bracketMatching(),
    lineNumbers(),
    history(),
    editorTheme,
    errorLineField,
    keymap.of([{ key: "Mod-Enter", run: runCode }, ...defaultKeymap, ...historyKeymap]),
    isReadOnly ? EditorState.readOnly.of(true) : keymap.of([indentWithTab]),
    EditorView.contentAttributes.of({
      "aria-label": label,
      "aria-description": isReadOnly ? "" : KEYBOARD_HINT,
      tabindex: "0",
    }),
    EditorView.updateListener.of(({ transactions, state }) => {
      const isUserEdit = transactions.some(
        (transaction) => transaction.docChanged && !transaction.annotation(Transaction.remote),
      );
      if (isUserEdit) getProps().onChange?.(state.doc.toString());
    }),
  ];
}
