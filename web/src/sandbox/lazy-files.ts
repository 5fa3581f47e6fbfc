/** A worker's files are read when Python opens them. Most jobs open none of the thousand. */

import type { PyodideInterface } from "pyodide";
import { writeFiles } from "../rpc/files.js";
import type { WorkerSetup } from "./protocol";

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export const readBlob = (blob: Blob) =>
  new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));

export function mountFiles(
  fileSystem: PyodideInterface["FS"],
  { fileContents, fileSizes }: WorkerSetup,
): void {
  const nodes = writeFiles(
    fileSystem,
    fileSizes.map(([name]) => ({ name })),
  );
  let offset = 0;
  nodes.forEach((node, index) => {
    const [start, size] = [offset, fileSizes[index][1]];
    offset += size;
    let contents: Uint8Array | undefined;
    node.usedBytes = size;
    Object.defineProperty(node, "contents", {
      get: () => (contents ??= readBlob(fileContents.slice(start, start + size))),
      set: (value) => {
        contents = value;
      },
    });
  });
}
