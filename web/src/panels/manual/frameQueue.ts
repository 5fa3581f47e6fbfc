/** Applies a drag's updates together, so that each animation frame renders only once. */

import { batch } from "@preact/signals";

const pendingUpdates = new Map<string, () => void>();

/** Runs `update` in the next frame. It replaces a pending update with the same `key`. */
export function queueUpdate(key: string, update: () => void): void {
  if (!pendingUpdates.size) requestAnimationFrame(flushUpdates);
  pendingUpdates.set(key, update);
}

export function flushUpdates(): void {
  const updates = [...pendingUpdates.values()];
  pendingUpdates.clear();
  batch(() => {
    for (const update of updates) update();
  });
}
