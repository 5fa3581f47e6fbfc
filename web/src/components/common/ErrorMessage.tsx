/** An error that screen readers announce. Renders nothing if `children` is empty. */

import type { ComponentChildren } from "preact";

export function ErrorMessage({ children }: { children: ComponentChildren }) {
  if (!children) return null;
  return (
    <p class="error-message" role="alert">
      {children}
    </p>
  );
}
