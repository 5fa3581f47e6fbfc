/** The messages between the page and its worker. */

import type { Calls } from "../generated/rpc";

export type CallName = keyof Calls;
export type RpcRequest<Name extends CallName> = Calls[Name]["request"];
export type RpcResponse<Name extends CallName> = Calls[Name]["response"];

export interface Call {
  name: string;
  /** JSON, so that no proxy of a JavaScript object reaches Python. */
  args: string;
  attachment?: Uint8Array;
}

/** What the page may send once the worker, told to "start", has answered that it is ready. */
export type ToWorker = ({ type: "call"; id: number } & Call) | { type: "cancel"; id: number };

export interface Progress {
  stage: string;
  fraction: number;
}

export type FromWorker =
  | ({ type: "progress" } & Progress)
  | { type: "ready" }
  | { type: "reply"; id: number; block: ArrayBuffer; heapBytes: number }
  /** One call raised an exception. The engine is still usable. */
  | { type: "fault"; id: number; message: string }
  /** The engine failed to start, or is no longer usable. */
  | { type: "failed"; message: string };

/** `Reply` in rpc/dispatch.py. */
export interface Reply {
  value: unknown;
  done: boolean;
  errorMessage: string | null;
  extraWorkerCount?: number | null;
}
