/** Highlighted Python source. It enters the DOM only as text. */

import { memo } from "../../components/common/memo";
import { highlightPython } from "./highlight";

/** A line too long for the panel wraps under its own indent, so that blocks keep their shape. */
export const Listing = memo(({ code, label }: { code: string; label: string }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the panel must scroll by keyboard
  <section class="listing" tabIndex={0} aria-label={label}>
    <pre>
      {highlightPython(code.trimEnd()).map((tokens, i) => {
        const indent = Math.max(0, tokens[0]?.text.search(/\S|$/) ?? 0) + 2;
        return (
          <code key={i} style={{ paddingLeft: `${indent}ch`, textIndent: `-${indent}ch` }}>
            {tokens.map(({ className, text }, k) =>
              !className ? (
                text
              ) : (
                <span key={k} class={className}>
                  {text}
                </span>
              ),
            )}
            {"\n"}
          </code>
        );
      })}
    </pre>
  </section>
));
