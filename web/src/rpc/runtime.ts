// Starts Python in the worker: Pyodide, a trimmed standard library, numpy and the engine's wheel.
import { loadPyodide, type PyodideInterface } from "pyodide";
import {
  countResponseBytes,
  createDownloadErrorHandler,
  fetchArchive,
  fetchWheel,
  type OnBytes,
} from "./archives";
import { STDLIB, writeFiles } from "./files.js";
import type { Progress } from "./protocol";

/** Written in by scripts/sitebuild/site.py. Names are relative to this script. */
interface RuntimeFiles {
  pyodide: string;
  lock: string;
  stdlib: string;
  numpy: string;
  wheel: string;
  /** The size of the WebAssembly, the archives and the wheel together. */
  bytes: number;
  packs: Record<string, string>;
}
declare const RUNTIME_FILES: RuntimeFiles;

/** The part of the progress bar that the download fills. */
const DOWNLOAD_PROGRESS_FRACTION = 0.85;
/** Python caches directory listings, and would not find files that were added since. */
const CLEAR_IMPORT_CACHE = "import sys; sys.path_importer_cache.clear()";

/** Resolves once numpy and the engine can be imported; rejects with a user-facing message. */
export async function loadRuntime(onProgress: (p: Progress) => void): Promise<PyodideInterface> {
  const onBytes = createProgressReporter(onProgress);
  // Python needs only its standard library to start, so it does that while the rest arrives.
  const [pyodide, numpy, wheel] = await Promise.all([
    startPyodide(onBytes),
    fetchArchive(RUNTIME_FILES.numpy, onBytes, "low"),
    fetchWheel(RUNTIME_FILES.wheel, onBytes),
  ]);

  onProgress({ stage: "Loading numpy", fraction: 0.93 });
  writeFiles(pyodide.FS, [...numpy, ...wheel]);
  pyodide.runPython(`${CLEAR_IMPORT_CACHE}; import numpy.random`);
  onProgress({ stage: "Starting the engine", fraction: 1 });
  return pyodide;
}

const packs = new Map<string, Promise<void>>();

/** Installs an on-demand pack: "features", "reader", "source" or "table-NAME". */
export function loadPack(pyodide: PyodideInterface, name: string): Promise<void> {
  const loading = packs.get(name) ?? installPack(pyodide, name);
  packs.set(name, loading);
  loading.catch(() => packs.delete(name)); // the next call tries again
  return loading;
}

async function installPack(pyodide: PyodideInterface, name: string): Promise<void> {
  if (!Object.hasOwn(RUNTIME_FILES.packs, name)) throw new Error(`There is no pack "${name}".`);
  writeFiles(pyodide.FS, await fetchArchive(RUNTIME_FILES.packs[name]));
  pyodide.runPython(CLEAR_IMPORT_CACHE);
}

async function startPyodide(onBytes: OnBytes): Promise<PyodideInterface> {
  const indexURL = new URL(RUNTIME_FILES.pyodide, import.meta.url).href;
  const emscriptenModule = import(`${indexURL}pyodide.asm.js`).catch(
    createDownloadErrorHandler("pyodide.asm.js"),
  );
  const stdlib = fetchArchive(RUNTIME_FILES.stdlib, onBytes);
  const compiled = interceptCompilation(onBytes);
  const started = loadPyodide({
    indexURL,
    // Not awaited above, so that Pyodide asks for its WebAssembly without waiting for this script.
    createPyodideModule: async (settings) => (await emscriptenModule).default(settings),
    lockFileContents: RUNTIME_FILES.lock,
    packageBaseUrl: indexURL,
    env: { PYTHONPATH: `/${STDLIB}` },
    fsInit: async (fileSystem) => void writeFiles(fileSystem, await stdlib),
  });
  // Awaited together, so that a failure rejects even while Pyodide waits for ever.
  const [pyodide] = await Promise.all([started, compiled, stdlib, emscriptenModule]);
  return pyodide;
}

/**
 * Pyodide fetches and compiles its WebAssembly itself, reports no progress, and hangs if either
 * step fails. Wrapping `instantiateStreaming` exposes the byte count and the error.
 */
function interceptCompilation(onBytes: OnBytes): Promise<unknown> {
  const instantiate = WebAssembly.instantiateStreaming;
  return new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = (source, imports) => {
      WebAssembly.instantiateStreaming = instantiate;
      const compiled = countResponseBytes("pyodide.asm.wasm", source, onBytes).then((body) =>
        // The type is set here because some plain servers do not know it.
        instantiate(
          new Response(body, { headers: { "Content-Type": "application/wasm" } }),
          imports,
        ),
      );
      compiled.then(resolve, (error) => {
        const isCompileError = error instanceof WebAssembly.CompileError;
        reject(
          isCompileError ? new Error(`Python could not be compiled: ${error.message}`) : error,
        );
      });
      return compiled;
    };
  });
}

/** Converts byte counts into at most one progress report per percent. */
function createProgressReporter(onProgress: (p: Progress) => void): OnBytes {
  let received = 0;
  let reported = -1;
  return (count) => {
    received += count;
    const percent = Math.floor((100 * received) / RUNTIME_FILES.bytes);
    if (percent === reported) return;
    reported = percent;
    const stage = percent < 100 ? "Downloading Python" : "Starting Python";
    onProgress({ stage, fraction: (DOWNLOAD_PROGRESS_FRACTION * percent) / 100 });
  };
}
