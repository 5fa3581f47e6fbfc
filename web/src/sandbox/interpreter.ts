/** Starts Pyodide in a worker that has no network, either afresh or from a memory snapshot. */

import { loadPyodide, type PyodideInterface } from "pyodide";
import { STDLIB } from "../rpc/files.js";
import { mountFiles, readBlob } from "./lazy-files";
import { applyMemoryDiff, diffMemory } from "./memory-diff";
import { MAX_FILE_BYTES, type MemorySnapshot, type WorkerSetup } from "./protocol";

type PyodideOptions = NonNullable<Parameters<typeof loadPyodide>[0]>;

/** Both are defined by scripts/sitebuild/sandbox.py. */
declare const LOCK_FILE: string;
declare const createPyodideModule: NonNullable<PyodideOptions["createPyodideModule"]>;

interface Library {
  name: string;
  global: boolean;
}

type ResizeFile = (node: { usedBytes: number }, size: number) => void;

/** The parts of Emscripten's runtime that Pyodide exports without types. */
interface Emscripten {
  HEAPU8: Uint8Array;
  FS: { ErrnoError: new (code: number) => Error };
  MEMFS: Record<"expandFileStorage" | "resizeFileStorage", ResizeFile>;
  ERRNO_CODES: { ENOSPC: number };
  LDSO: Record<"loadedLibsByName" | "loadedLibsByHandle", Record<string, Library>>;
  growMemory(byteCount: number): void;
  newDSO(name: string, handle: undefined, exports: unknown): Library;
  loadWebAssemblyModule(module: unknown, flags: object, name: string, scope: object): unknown;
  reportUndefinedSymbols(): void;
}

const getEmscripten = (pyodide: PyodideInterface) =>
  (pyodide as unknown as { _module: Emscripten })._module;

/** A zip file with no entries: its end-of-directory record. */
const EMPTY_ZIP = new Uint8Array([0x50, 0x4b, 5, 6, ...Array(18).fill(0)]);

/** Starts Python afresh, runs `preloadCode`, and returns the state from which others can start. */
export async function createSnapshot(
  setup: WorkerSetup,
  preloadCode: string,
): Promise<MemorySnapshot> {
  let initialMemory = new Uint8Array();
  const pyodide = await startPyodide(setup, ({ HEAPU8 }) => {
    initialMemory = HEAPU8.slice();
  });
  pyodide.runPython(preloadCode);
  return takeSnapshot(pyodide, initialMemory);
}

export async function restoreInterpreter(
  setup: WorkerSetup,
  snapshot: MemorySnapshot,
): Promise<PyodideInterface> {
  const pyodide = await startPyodide(setup, (emscripten) => restoreSnapshot(emscripten, snapshot));
  limitFileSizes(getEmscripten(pyodide));
  return pyodide;
}

/** `beforeMain` is called before any Python runs, when every worker's memory is the same. */
async function startPyodide(
  setup: WorkerSetup,
  beforeMain: (emscripten: Emscripten) => void,
): Promise<PyodideInterface> {
  const { wasm, exportNames, libraries, snapshot } = setup;
  // Pyodide's loader fetches its WebAssembly and a zip of the library. Both are here already.
  const originals = { fetch, instantiateStreaming: WebAssembly.instantiateStreaming };
  self.fetch = async () => new Response(EMPTY_ZIP);
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const { exports } = await WebAssembly.instantiate(wasm, imports);
    const entries = exportNames.map((name) => [name, exports[name]]);
    return { module: wasm, instance: { exports: Object.fromEntries(entries) } };
  };

  const preRun = (emscripten: Emscripten) => linkLibraries(emscripten, libraries);
  function onRuntimeInitialized(this: Emscripten): void {
    beforeMain(this);
  }

  const pyodide = await loadPyodide({
    indexURL: "file:///",
    packageBaseUrl: "file:///",
    lockFileContents: LOCK_FILE,
    env: { PYTHONPATH: `/${STDLIB}` },
    stdin: () => null,
    createPyodideModule: (settings) =>
      createPyodideModule({
        ...settings,
        ...{ onRuntimeInitialized },
        preRun: [...settings.preRun, preRun as () => void],
      }),
    fsInit: async (fileSystem) => mountFiles(fileSystem, setup),
    _makeSnapshot: !snapshot,
    _loadSnapshot: snapshot?.header,
  });
  self.fetch = originals.fetch;
  WebAssembly.instantiateStreaming = originals.instantiateStreaming;
  return pyodide;
}

/**
 * A snapshot holds pointers to the libraries' data and functions. Linking them in a fixed order,
 * before anything allocates, gives them the same addresses in every worker.
 */
function linkLibraries(emscripten: Emscripten, libraries: WorkerSetup["libraries"]): void {
  for (const [path, module] of libraries) {
    const exports = emscripten.loadWebAssemblyModule(module, { allowUndefined: true }, path, {});
    emscripten.newDSO(path, undefined, exports).global = false;
  }
  emscripten.reportUndefinedSymbols();
}

/** Files are stored outside the WebAssembly memory, so they need a limit of their own. */
function limitFileSizes({ MEMFS, FS, ERRNO_CODES }: Emscripten): void {
  let writtenBytes = 0;
  for (const name of ["expandFileStorage", "resizeFileStorage"] as const) {
    const resizeFile = MEMFS[name];
    MEMFS[name] = (node, size) => {
      const addedBytes = Math.max(0, size - node.usedBytes);
      if (writtenBytes + addedBytes > MAX_FILE_BYTES) throw new FS.ErrnoError(ERRNO_CODES.ENOSPC);
      writtenBytes += addedBytes;
      resizeFile(node, size);
    };
  }
}

function restoreSnapshot(emscripten: Emscripten, { memory, libraryHandles }: MemorySnapshot): void {
  emscripten.growMemory(memory.byteLength);
  applyMemoryDiff(emscripten.HEAPU8, memory.offsets, readBlob(memory.blocks));
  const { loadedLibsByHandle, loadedLibsByName } = emscripten.LDSO;
  for (const [handle, name] of libraryHandles) loadedLibsByHandle[handle] = loadedLibsByName[name];
}

function takeSnapshot(pyodide: PyodideInterface, initialMemory: Uint8Array): MemorySnapshot {
  const { HEAPU8, LDSO } = getEmscripten(pyodide);
  const libraries = Object.entries(LDSO.loadedLibsByHandle);
  return {
    header: pyodide.makeMemorySnapshot().slice(0, -HEAPU8.length),
    memory: diffMemory(initialMemory, HEAPU8),
    libraryHandles: libraries.map(([handle, { name }]) => [handle, name]),
  };
}
