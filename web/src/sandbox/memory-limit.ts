/** Lowers the maximum size that a WebAssembly module declares for its memory. */

const HEADER_LENGTH = 8;
const MEMORY_SECTION_ID = 5;
const HAS_MAXIMUM = 1;
const PAGE_BYTES = 65536;

/** Edits `wasm` in place. The browser then refuses to grow the memory, whoever asks. */
export function limitMemory(wasm: Uint8Array, maxBytes: number): void {
  let offset = HEADER_LENGTH;
  /** Reads an unsigned LEB128 integer. */
  function readInteger(): number {
    const byte = wasm[offset++];
    return byte & 0x80 ? (byte & 0x7f) + 0x80 * readInteger() : byte;
  }

  while (offset < wasm.length && readInteger() !== MEMORY_SECTION_ID) {
    const sectionLength = readInteger();
    offset += sectionLength;
  }
  const [, memoryCount, flags] = Array.from({ length: 4 }, readInteger);
  if (memoryCount !== 1 || flags !== HAS_MAXIMUM) {
    throw new Error("Expected a WebAssembly module that defines one memory with a maximum size.");
  }
  // LEB128 allows padding, so the new maximum takes the same number of bytes as the old.
  const start = offset;
  const pageCount = Math.min(readInteger(), maxBytes / PAGE_BYTES);
  for (let i = start; i < offset; i++) {
    wasm[i] = ((pageCount >> (7 * (i - start))) & 0x7f) | (i < offset - 1 ? 0x80 : 0);
  }
}
