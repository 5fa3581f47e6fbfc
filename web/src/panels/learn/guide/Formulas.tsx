/** Formulas in the guide, written in TeX. */

import type { ComponentChildren, VNode } from "preact";

declare global {
  /** Replaced with a `<math>` element at build time by tools/tex-plugin.js, in guide/ and exercise/. */
  function tex(source: TemplateStringsArray): VNode;
}

/** Display formulas, side by side if they fit. */
export const Formulas = ({ children }: { children: ComponentChildren }) => (
  <div class="guide-formulas">{children}</div>
);
