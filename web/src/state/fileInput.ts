/** Reading a file that the user chose or dropped. state/tables.ts opens and stores it. */

import { signal } from "@preact/signals";

/** Set by a view that handles a dropped file itself, for as long as it is mounted. */
export const fileDropHandler = signal<((file: File) => void) | undefined>(undefined);

/** Mirrors data/tables/limits.py, so that an oversized file is rejected before it is loaded. */
const MAX_BYTES = 64_000_000;

export async function readBlobBytes(file: Blob): Promise<Uint8Array> {
  if (file.size > MAX_BYTES) {
    throw new Error(`The file is larger than the limit of ${MAX_BYTES / 1e6} MB.`);
  }
  return new Uint8Array(
    await file.arrayBuffer().catch(() => {
      throw new Error("That could not be read as a file. Is it a folder?");
    }),
  );
}
