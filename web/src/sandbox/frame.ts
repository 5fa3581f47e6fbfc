/**
 * The script of the sandbox's frame, which has an opaque origin and a policy that allows no network
 * access. It runs no user code. It keeps the runtime, and creates and terminates the workers.
 */

import type { MemorySnapshot, SandboxAssets, StartMessage, ToFrame, WorkerSetup } from "./protocol";

type Runtime = Omit<WorkerSetup, "port">;

const workers = new Map<number, Worker>();
let runtime: Runtime;
/** A worker with a blob: URL inherits the frame's origin and policy. */
let workerUrl: string;

function spawnWorker(base: Runtime, port: MessagePort): Worker {
  const worker = new Worker(workerUrl);
  // Only user code posts here, and a flood of messages would delay the page's requests.
  worker.onmessage = () => worker.terminate();
  worker.postMessage({ ...base, port } satisfies WorkerSetup, [port]);
  return worker;
}

/** Linking costs every worker time for each export, and most functions are never called by name. */
function listUsedExports(
  main: WebAssembly.Module,
  libraries: WebAssembly.Module[],
  script: string,
) {
  const imports = [main, ...libraries].flatMap((module) => WebAssembly.Module.imports(module));
  const usedNames = new Set([...imports.map(({ name }) => name), ...script.split(/\W+/)]);
  return WebAssembly.Module.exports(main)
    .filter(({ kind, name }) => kind !== "function" || usedNames.has(name))
    .map(({ name }) => name);
}

async function compileRuntime({ script, wasm, files }: SandboxAssets): Promise<Runtime> {
  const libraryFiles = files.filter(({ name }) => name.endsWith(".so"));
  const [main, ...libraries] = await Promise.all(
    [wasm, ...libraryFiles.map(({ data }) => data)].map((bytes) => WebAssembly.compile(bytes)),
  );
  // Workers link the compiled modules. Python only needs to find a file of each name.
  for (const file of libraryFiles) file.data = new Uint8Array();
  return {
    fileContents: new Blob(files.map(({ data }) => data)),
    fileSizes: files.map(({ name, data }) => [name, data.length]),
    wasm: main,
    exportNames: listUsedExports(main, libraries, script),
    libraries: libraries.map((library, i) => [`/${libraryFiles[i].name}`, library]),
  };
}

/** Starts Python in a worker that never receives user code. */
function createSnapshot(base: Runtime): Promise<MemorySnapshot> {
  const { port1, port2 } = new MessageChannel();
  const worker = spawnWorker(base, port2);
  return new Promise<MemorySnapshot>((resolve, reject) => {
    port1.onmessage = ({ data }) => (data.memory ? resolve(data) : reject(data.message));
    worker.onerror = ({ message }) => reject(message ?? "The browser refused to start a worker.");
  }).finally(() => {
    worker.terminate();
    port1.close();
  });
}

async function installRuntime(assets: SandboxAssets): Promise<StartMessage> {
  try {
    workerUrl = URL.createObjectURL(new Blob([assets.script], { type: "text/javascript" }));
    const base = await compileRuntime(assets);
    runtime = { ...base, snapshot: await createSnapshot(base) };
    return { type: "ready" };
  } catch (error) {
    return { type: "failed", message: String(error) };
  }
}

self.onmessage = ({ source, ports: [pagePort] }: MessageEvent) => {
  if (source !== parent) return;
  self.onmessage = null;
  pagePort.onmessage = async ({ data }: MessageEvent<ToFrame>) => {
    if (data.type === "install") {
      pagePort.postMessage(await installRuntime(data.assets));
    } else if (data.type === "spawn") {
      workers.set(data.id, spawnWorker(runtime, data.port));
    } else {
      workers.get(data.id)?.terminate();
      workers.delete(data.id);
    }
  };
};
