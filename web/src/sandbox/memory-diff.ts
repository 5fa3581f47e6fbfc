/** A snapshot stores only the blocks that start-up changed, because each worker has to write them. */

const BLOCK_BYTES = 4096;

export interface MemoryDiff {
  byteLength: number;
  /** The address of each changed block. `blocks` holds their contents, in the same order. */
  offsets: number[];
  blocks: Blob;
}

/** `after` may be longer than `before`. The memory that was added started as zeros. */
export function diffMemory(before: Uint8Array, after: Uint8Array): MemoryDiff {
  const padded = new Uint8Array(after.length);
  padded.set(before);
  const offsets: number[] = [];
  for (let offset = 0; offset < after.length; offset += BLOCK_BYTES) {
    let i = offset;
    while (i < offset + BLOCK_BYTES && padded[i] === after[i]) i++;
    if (i < offset + BLOCK_BYTES) offsets.push(offset);
  }
  const blocks = new Uint8Array(offsets.length * BLOCK_BYTES);
  offsets.forEach((offset, i) => {
    blocks.set(after.subarray(offset, offset + BLOCK_BYTES), i * BLOCK_BYTES);
  });
  return { byteLength: after.length, offsets, blocks: new Blob([blocks]) };
}

export function applyMemoryDiff(memory: Uint8Array, offsets: number[], blocks: Uint8Array): void {
  offsets.forEach((offset, i) => {
    memory.set(blocks.subarray(i * BLOCK_BYTES, (i + 1) * BLOCK_BYTES), offset);
  });
}
