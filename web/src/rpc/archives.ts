/** Downloads the archives of Python files. Names are relative to the bundled scripts. */

import { unzipSync } from "fflate";
import { parseTar } from "nanotar";
import { STDLIB } from "./files.js";

export type OnBytes = (count: number) => void;

export async function fetchArchive(name: string, onBytes?: OnBytes, priority?: RequestPriority) {
  return parseTar(await fetchInflated(name, onBytes, priority));
}

export async function fetchWheel(name: string, onBytes?: OnBytes) {
  const files = unzipSync(new Uint8Array(await fetchInflated(name, onBytes, "low")));
  return Object.entries(files).map(([path, data]) => ({
    name: `${STDLIB}/site-packages/${path}`,
    data,
  }));
}

async function fetchInflated(
  name: string,
  onBytes: OnBytes = () => {},
  priority?: RequestPriority,
) {
  const body = await countResponseBytes(
    name,
    fetch(new URL(name, import.meta.url), { priority }),
    onBytes,
  );
  const inflated = new Response(body.pipeThrough(new DecompressionStream("gzip")));
  return inflated.arrayBuffer().catch(createDownloadErrorHandler(name));
}

/** The body of a response, counted as it arrives. */
export async function countResponseBytes(
  name: string,
  source: Response | PromiseLike<Response>,
  onBytes: OnBytes,
) {
  const response = await Promise.resolve(source).catch(createDownloadErrorHandler(name));
  if (!response.ok || !response.body) return createDownloadErrorHandler(name)();
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
    transform(batch, controller) {
      onBytes(batch.length);
      controller.enqueue(batch);
    },
  });
  return response.body.pipeThrough(counter);
}

export function createDownloadErrorHandler(name: string): () => never {
  return () => {
    throw new Error(`${name} could not be downloaded. Check your connection.`);
  };
}
