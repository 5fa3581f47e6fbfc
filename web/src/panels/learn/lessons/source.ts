/** A lesson's file as the link key `source`: zlib, whose checksum detects damage, in base64url. */

/** Mirrors lessons/parser.py, so that an oversized file is rejected before it is loaded. */
export const MAX_LESSON_BYTES = 100_000;

export async function encodeSource(text: string): Promise<string> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export async function decodeSource(source: string): Promise<string> {
  let byteCount = 0;
  const sizeLimit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      byteCount += chunk.length;
      if (byteCount > MAX_LESSON_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  try {
    const binary = atob(source.replaceAll("-", "+").replaceAll("_", "/"));
    const stream = new Blob([Uint8Array.from(binary, (char) => char.charCodeAt(0))]).stream();
    const decompressed = stream.pipeThrough(new DecompressionStream("deflate"));
    return await new Response(decompressed.pipeThrough(sizeLimit)).text();
  } catch {
    throw new Error(
      byteCount > MAX_LESSON_BYTES
        ? `The lesson in this link is over the limit of ${MAX_LESSON_BYTES / 1000} kB.`
        : "The lesson in this link is truncated or damaged. Copy the whole link, or ask for the file.",
    );
  }
}
