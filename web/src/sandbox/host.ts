/** The page's side of the sandbox's frame: it downloads the runtime, and asks for workers. */

import { countResponseBytes, fetchArchive, fetchWheel } from "../rpc/archives";
import { limitMemory } from "./memory-limit";
import { MAX_MEMORY_BYTES, type SandboxAssets, type StartMessage, type ToFrame } from "./protocol";

/** Both are written in by scripts/sitebuild/sandbox.py. */
declare const SANDBOX_DOCUMENT: string;
declare const SANDBOX_FILES: string;

const START_TIMEOUT_MS = 120_000;

export interface SandboxWorker {
  port: MessagePort;
  /** Rejects if the worker cannot start. */
  ready: Promise<void>;
  terminate(): void;
}

export class SandboxHost {
  private readonly frame = document.createElement("iframe");
  private readonly channel = new MessageChannel();
  private readonly ready = this.start();
  private workerCount = 0;
  isStarted = false;

  spawnWorker(): SandboxWorker {
    const id = this.workerCount++;
    const { port1: port, port2 } = new MessageChannel();
    let isTerminated = false;
    const ready = this.ready.then(() => {
      if (isTerminated) return;
      this.postToFrame({ type: "spawn", id, port: port2 }, [port2]);
      return waitUntilReady(port);
    });
    ready.catch(() => {}); // a spare worker may never be awaited
    const terminate = () => {
      isTerminated = true;
      port.onmessage = null;
      port.close();
      this.postToFrame({ type: "terminate", id });
    };
    return { port, ready, terminate };
  }

  /** Removing the frame terminates its workers and frees the snapshot. */
  close(): void {
    this.frame.remove();
    this.channel.port1.close();
  }

  private async start(): Promise<void> {
    const { frame, channel } = this;
    // Without allow-same-origin, the frame has an opaque origin and so none of the lab's storage.
    frame.setAttribute("sandbox", "allow-scripts");
    Object.assign(frame, { hidden: true, title: "Python sandbox", srcdoc: SANDBOX_DOCUMENT });
    frame.onload = () => frame.contentWindow?.postMessage(null, "*", [channel.port2]);
    document.body.append(frame);
    this.postToFrame({ type: "install", assets: await fetchAssets() });
    await waitUntilReady(channel.port1);
    this.isStarted = true;
  }

  private postToFrame(message: ToFrame, transfer: Transferable[] = []): void {
    this.channel.port1.postMessage(message, transfer);
  }
}

function waitUntilReady(port: MessagePort): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error("It did not respond.")), START_TIMEOUT_MS);
    port.onmessage = ({ data }: MessageEvent<StartMessage>) => {
      clearTimeout(timer);
      if (data.type === "ready") resolve();
      else reject(new Error(data.message));
    };
  });
}

async function fetchAssets(): Promise<SandboxAssets> {
  const names: Record<"worker" | "pyodide" | "wheel", string> & { archives: string[] } =
    JSON.parse(SANDBOX_FILES);
  const [script, wasm, ...archives] = await Promise.all([
    fetchAsset(names.worker).then((response) => response.text()),
    fetchAsset(`${names.pyodide}pyodide.asm.wasm`).then((response) => response.arrayBuffer()),
    fetchWheel(names.wheel),
    ...names.archives.map((name) => fetchArchive(name)),
  ]);
  limitMemory(new Uint8Array(wasm), MAX_MEMORY_BYTES);
  // A later archive replaces an earlier one's file. Copies, since posting a view posts its buffer.
  const contents = new Map(archives.flat().map(({ name, data }) => [name, data]));
  const files = [...contents]
    .filter(([name]) => !name.includes(".dist-info/")) // Pyodide cannot snapshot its package list
    .map(([name, data]) => ({ name, data: new Uint8Array(data ?? []) }));
  return { script, wasm, files };
}

async function fetchAsset(name: string): Promise<Response> {
  const response = fetch(new URL(name, import.meta.url));
  return new Response(await countResponseBytes(name, response, () => {}));
}
