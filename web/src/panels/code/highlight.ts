/** Splits Python source into lines of classified tokens. */

import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import { parser } from "@lezer/python";

export interface Token {
  text: string;
  /** A class of code.css, or "" for plain text. */
  className: string;
}

const highlighter = tagHighlighter([
  { tag: tags.comment, class: "python-comment" },
  { tag: [tags.string, tags.escape], class: "python-string" },
  { tag: [tags.keyword, tags.bool], class: "python-keyword" },
  { tag: tags.number, class: "python-number" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    class: "python-name",
  },
]);

export function highlightPython(code: string): Token[][] {
  const lines: Token[][] = [[]];
  highlightCode(
    code,
    parser.parse(code),
    highlighter,
    (text, className) => lines[lines.length - 1].push({ text, className }),
    () => lines.push([]),
  );
  return lines;
}
