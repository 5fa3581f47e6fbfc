/** The sandbox's limits, and the messages between the page, the frame and the workers. */

import type { MemoryDiff } from "./memory-diff";

export const MAX_MEMORY_BYTES = 512 * 2 ** 20;
export const MAX_FILE_BYTES = 32 * 2 ** 20;
export const MAX_OUTPUT_LENGTH = 100_000;
export const MAX_RESULT_LENGTH = 32 * 2 ** 20;

export interface SandboxJob {
  source: string;
  /** "module:function". See `run_job` in exercises/runner.py. */
  entryPoint: string;
  /** Written by `encode_plain_data`. The code can read all of it. */
  input: string;
  /** Counted from when the code starts. */
  timeoutMs?: number;
}

export type JobEnd =
  | { status: "ok"; result: string }
  | { status: "error"; message: string; traceback: string; line?: number }
  /** "unavailable" means that the sandbox did not start, and so that the code did not run. */
  | { status: "timeout" | "stopped" | "output-limit" | "crashed" | "unavailable"; message: string };

export type SandboxOutcome = JobEnd & { output: string };

/** A file of Pyodide's file system. */
export interface RuntimeFile {
  name: string;
  data: Uint8Array<ArrayBuffer>;
}

/** What the page downloads, because the frame and its workers can fetch nothing. */
export interface SandboxAssets {
  /** Pyodide's script, and the bundle of sandbox-worker.ts. */
  script: string;
  wasm: ArrayBuffer;
  files: RuntimeFile[];
}

/** Python's state after start-up. */
export interface MemorySnapshot {
  /** Pyodide's own snapshot, without the memory at its end. */
  header: Uint8Array;
  memory: MemoryDiff;
  /** Each `dlopen` handle in the memory, with its library's path. */
  libraryHandles: [string, string][];
}

/** A worker's first message. With no snapshot, it replies on `port` with one and runs no job. */
export interface WorkerSetup {
  /** All files, in the order of `fileSizes`. Unlike a buffer, a Blob is posted without a copy. */
  fileContents: Blob;
  fileSizes: [name: string, size: number][];
  wasm: WebAssembly.Module;
  /** The exports of `wasm` that anything uses. */
  exportNames: string[];
  /** numpy's compiled extensions, by path. */
  libraries: [string, WebAssembly.Module][];
  snapshot?: MemorySnapshot;
  port: MessagePort;
}

export type ToFrame =
  | { type: "install"; assets: SandboxAssets }
  | { type: "spawn"; id: number; port: MessagePort }
  | { type: "terminate"; id: number };

export type StartMessage = { type: "ready" } | { type: "failed"; message: string };

/** What a worker sends after its job has started, unless the job forges something else. */
export interface JobMessage {
  type: "output" | "ok" | "error" | "crashed";
  text: string;
}
