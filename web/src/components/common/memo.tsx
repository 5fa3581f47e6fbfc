import type { VNode } from "preact";
import { useMemo } from "preact/hooks";

/** Renders a component again only when a prop that is not in `ignoredProps` changes. */
export function memo<P extends object>(
  View: (props: P) => VNode | null,
  ignoredProps: (keyof P)[] = [],
) {
  return (props: P) => {
    const dependencies = Object.entries(props).filter(
      ([name]) => !ignoredProps.includes(name as keyof P),
    );
    // Preact skips an element that is identical to the previous one.
    return useMemo(
      () => <View {...props} />,
      dependencies.map(([, value]) => value),
    );
  };
}
