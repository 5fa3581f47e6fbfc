/** A component whose code is fetched when it is first shown, or sooner by its `preload()`. */

import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { ErrorMessage } from "./ErrorMessage";

const LoadError = () => (
  <ErrorMessage>
    This part of the lab could not be fetched. Reload the page: your work is kept in its address.
  </ErrorMessage>
);

export function lazy<P extends object>(load: () => Promise<ComponentType<P>>) {
  const Loaded = signal<ComponentType<P> | undefined>(undefined);
  let isRequested = false;
  const preload = async () => {
    Loaded.value = await load();
  };
  function Lazy(props: P) {
    if (!isRequested && !Loaded.peek()) {
      isRequested = true;
      preload().catch(() => {
        Loaded.value = LoadError;
      });
    }
    return Loaded.value ? <Loaded.value {...props} /> : <div aria-busy="true" />;
  }
  return Object.assign(Lazy, { preload });
}
