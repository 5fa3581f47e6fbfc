/** The editor's styles. They read the page's tokens, and so follow its light or dark theme. */

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const layout = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" }, // editor.css outlines the host
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { border: "none", background: "var(--paper)", color: "var(--muted)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--accent-wash)" },
  ".cm-error-line": { background: "var(--warning-wash)", boxShadow: "inset 3px 0 var(--residual)" },
});

const syntaxColours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)" },
  { tag: [tags.string, tags.escape], color: "var(--validation)" },
  { tag: [tags.keyword, tags.bool], color: "var(--accent)" },
  { tag: tags.number, color: "var(--test)" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    fontWeight: "bold",
  },
]);

export const editorTheme = [layout, syntaxHighlighting(syntaxColours)];
