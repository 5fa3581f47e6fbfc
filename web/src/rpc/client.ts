/** The RPC client: sends calls to the worker, and restarts it without losing pending calls. */

import { signal } from "@preact/signals";
import { workerUrl } from "../utils/assets";
import type {
  Call,
  CallName,
  FromWorker,
  Progress,
  Reply,
  RpcRequest,
  RpcResponse,
  ToWorker,
} from "./protocol";
import { decodeMessage } from "./serialization";

declare global {
  /** Made by shell/launch.js before this script arrived. It has not been told to start. */
  var earlyWorker: Worker | undefined;
}

export type EngineStatus =
  | { state: "loading"; restartedAfter?: string }
  | { state: "ready" }
  | { state: "failed"; message: string };

export interface CallOptions<T> {
  /** Each reply of a call that streams. After a restart they come again from the first. */
  onValue?: (value: T) => void;
  /** Aborting drops the job; the promise then never settles. */
  signal?: AbortSignal;
  /** Replay this call first after a restart. A later call with the same key replaces it. */
  replayKey?: string;
}

interface PendingCall {
  call: Call;
  handleReply(reply: Reply): void;
}

const MAX_RESTARTS = 2;
const RESTART_DELAY_MS = 1000;
/** A failed WebAssembly compilation or a crashed worker can hang without raising an error. */
const TIMEOUT_MS = { loading: 60_000, ready: 180_000 };

export const engineStatus = signal<EngineStatus>({ state: "loading" });
/** Apart from the status, because it changes often, and only progress bars need to be redrawn. */
export const engineProgress = signal<Progress>({ stage: "", fraction: 0 });

const pendingCalls = new Map<number, PendingCall>();
const replayedCalls = new Map<string, Call>();
/** Replayed calls that the worker has not been sent, by `replayKey`. See `restartEngine`. */
const deferredCalls = new Map<string, { call: Call; trigger: string }>();
let worker: Worker | undefined;
let watchdogTimer = 0;
let failureCount = 0;
let lastId = 0;

/** Calls a handler in rpc/handlers/. Resolves to its last response, or rejects with its error. */
export function callEngine<Name extends CallName>(
  name: Name,
  request: RpcRequest<Name>,
  options: CallOptions<RpcResponse<Name>> = {},
): Promise<RpcResponse<Name>> {
  const { attachment, ...args } = request as { attachment?: Uint8Array };
  return new Promise((resolve, reject) => {
    if (options.signal?.aborted) return;
    const id = ++lastId;
    const call = { name, args: JSON.stringify(args), attachment };
    let lastValue: RpcResponse<Name>;
    pendingCalls.set(id, {
      call,
      handleReply({ value, done, errorMessage }) {
        if (done) pendingCalls.delete(id);
        if (errorMessage) return reject(new Error(errorMessage));
        if (value !== null) {
          lastValue = value as RpcResponse<Name>;
          options.onValue?.(lastValue);
        }
        if (!done) return;
        if (options.replayKey) replayedCalls.set(options.replayKey, call);
        resolve(lastValue);
      },
    });
    options.signal?.addEventListener("abort", () => {
      if (pendingCalls.delete(id)) sendMessage({ type: "cancel", id });
    });
    if (restoreDeferredCalls()) restartEngine();
    else sendMessage({ type: "call", id, ...call });
  });
}

/** Stops replaying the call that was made with this `replayKey`. */
export function removeReplayedCall(replayKey: string): void {
  replayedCalls.delete(replayKey);
  deferredCalls.delete(replayKey);
}

/**
 * Replaces the worker, which is the only way to return WebAssembly memory. No call is lost.
 *
 * @param triggers By `replayKey`: replay that call only once a request contains this text.
 */
export function restartEngine(triggers: Record<string, string> = {}): void {
  for (const [replayKey, trigger] of Object.entries(triggers)) {
    const call = replayedCalls.get(replayKey);
    if (call) deferredCalls.set(replayKey, { call, trigger });
    replayedCalls.delete(replayKey);
  }
  restoreDeferredCalls();
  worker?.terminate();
  worker = undefined;
  startEngine();
}

/** Returns whether a pending call needs a deferred one, which the next worker is then sent. */
function restoreDeferredCalls(): boolean {
  const deferredCount = deferredCalls.size;
  for (const [replayKey, { call, trigger }] of deferredCalls) {
    if (![...pendingCalls].some(([id, { call }]) => id && call.args.includes(trigger))) continue;
    deferredCalls.delete(replayKey);
    replayedCalls.set(replayKey, call);
  }
  return deferredCalls.size < deferredCount;
}

/** Starts Python, unless it is running already. Calls made before this wait for it. */
export function startEngine(restartedAfter?: string): void {
  if (worker) return;
  engineStatus.value = { state: "loading", restartedAfter };
  engineProgress.value = { stage: "Starting Python", fraction: 0 };
  worker = globalThis.earlyWorker ?? new Worker(workerUrl, { type: "module" });
  globalThis.earlyWorker = undefined;
  worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
    handleMessage(data);
    resetWatchdog();
  };
  worker.onerror = (event) => {
    event.preventDefault();
    handleFailure(event.message || "its script could not be fetched");
  };
  worker.postMessage("start");
  resetWatchdog();
}

function sendMessage(message: ToWorker): void {
  if (engineStatus.peek().state !== "ready") return;
  worker?.postMessage(message);
  resetWatchdog();
}

function handleMessage(message: FromWorker): void {
  if (message.type === "progress") {
    engineProgress.value = message;
  } else if (message.type === "ready") {
    replayCalls();
  } else if (message.type === "reply") {
    const reply = decodeMessage<Reply>(message.block);
    const { extraWorkerCount: count } = reply;
    if (count != null) {
      // Without the pool the work only takes longer, so a failed download is ignored.
      import("./pool").then(
        (pool) => pool.offerTasks(callEngine, count, message.heapBytes),
        () => {},
      );
    }
    pendingCalls.get(message.id)?.handleReply(reply);
    if (!pendingCalls.size) failureCount = 0;
  } else if (message.type === "fault") {
    const errorMessage = `The engine could not finish: ${message.message}`;
    pendingCalls.get(message.id)?.handleReply({ value: null, done: true, errorMessage });
  } else if (message.type === "failed") {
    handleFailure(message.message);
  }
}

/** Replays `calls` in sequence to restore a new worker's state, then resends the pending calls. */
function replayCalls(calls = [...replayedCalls.values()]): void {
  const [next, ...rest] = calls;
  if (next) {
    // Id 0 is reserved for replays, so another restart simply overwrites this entry.
    pendingCalls.set(0, { call: next, handleReply: ({ done }) => done && replayCalls(rest) });
    worker?.postMessage({ type: "cancel", id: 0 } satisfies ToWorker);
    worker?.postMessage({ type: "call", id: 0, ...next } satisfies ToWorker);
    return;
  }
  pendingCalls.delete(0);
  for (const [id, { call }] of pendingCalls) {
    worker?.postMessage({ type: "call", id, ...call } satisfies ToWorker);
  }
  engineStatus.value = { state: "ready" };
}

function resetWatchdog(): void {
  clearTimeout(watchdogTimer);
  const { state } = engineStatus.peek();
  if (state === "failed" || (state === "ready" && !pendingCalls.size)) return;
  watchdogTimer = window.setTimeout(() => handleFailure("it stopped answering"), TIMEOUT_MS[state]);
}

function handleFailure(reason: string): void {
  const message = reason.replace(/\.$/, "");
  clearTimeout(watchdogTimer);
  worker?.terminate();
  worker = undefined;
  engineStatus.value = { state: "failed", message };
  if (++failureCount <= MAX_RESTARTS) setTimeout(() => startEngine(message), RESTART_DELAY_MS);
}
