/**
 * Extra workers that take tasks from the main worker (utils/tasks.py). The main worker repeats any
 * task whose result does not come, so an extra worker may be terminated at any time.
 */

import { ExtraWorker } from "./extraWorker";
import type { CallName, RpcRequest, RpcResponse } from "./protocol";

const MAX_EXTRA_WORKERS = 5;
const MAX_FAILURES = 2;
const IDLE_TIMEOUT_MS = 60_000;
/** A worker's memory apart from its WebAssembly heap: compiled code and Python's files. */
const WORKER_OVERHEAD_BYTES = 60e6;
/** The pool may use this much for each GB of the device's memory above RESERVED_GIGABYTES. */
const POOL_BYTES_PER_GIGABYTE = 160e6;
const RESERVED_GIGABYTES = 2;

export interface Device {
  hardwareConcurrency: number;
  /** In GB. Only Chromium reports it. */
  deviceMemory?: number;
  maxTouchPoints: number;
}

/** `callEngine`, which client.ts passes in because it imports this module. */
export type CallEngine = <Name extends CallName>(
  name: Name,
  request: RpcRequest<Name>,
) => Promise<RpcResponse<Name>>;

const workers: ExtraWorker[] = [];
const busyWorkers = new WeakSet<ExtraWorker>();
let failureCount = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** The main worker runs the same tasks, so its heap is the estimate of an extra worker's. */
export function getWorkerLimit(device: Device, heapBytes: number): number {
  const gigabytes = device.deviceMemory ?? (device.maxTouchPoints ? 2 : 4);
  const poolBytes = (gigabytes - RESERVED_GIGABYTES) * POOL_BYTES_PER_GIGABYTE;
  const memoryLimit = Math.floor(poolBytes / (heapBytes + WORKER_OVERHEAD_BYTES));
  return Math.max(0, Math.min(MAX_EXTRA_WORKERS, device.hardwareConcurrency - 1, memoryLimit));
}

/** Called while tasks are unclaimed. Running workers take them, even if `requestedCount` is 0. */
export function offerTasks(callMain: CallEngine, requestedCount: number, heapBytes: number): void {
  const limit = getWorkerLimit(navigator, heapBytes);
  for (const worker of workers.slice(limit)) removeWorker(worker);
  while (workers.length < Math.min(requestedCount, limit) && failureCount < MAX_FAILURES) {
    const worker = new ExtraWorker(() => handleFailure(worker));
    workers.push(worker);
  }
  for (const worker of workers.filter((worker) => !busyWorkers.has(worker))) {
    busyWorkers.add(worker);
    runTasks(worker, callMain)
      .catch(() => {}) // a claim raised; the main worker reports it when it repeats that task
      .finally(() => busyWorkers.delete(worker));
  }
  resetIdleTimer();
}

async function runTasks(worker: ExtraWorker, callMain: CallEngine): Promise<void> {
  await worker.ready;
  let claim = callMain("pool.claim_task", { previousBatchId: null });
  for (let { task } = await claim; task && workers.includes(worker); { task } = await claim) {
    const { payload, ...key } = task;
    // The main worker answers only between its slices, so the next task is claimed in advance.
    claim = callMain("pool.claim_task", { previousBatchId: key.batchId });
    claim.catch(() => {}); // not an unhandled rejection: it is awaited after this task
    const attachment = await worker.runTask(payload, async () => {
      resetIdleTimer();
      return (await callMain("pool.get_task_status", key)).isNeeded;
    });
    if (attachment) callMain("pool.submit_result", { ...key, attachment });
  }
}

function handleFailure(worker: ExtraWorker): void {
  failureCount++;
  removeWorker(worker);
}

function removeWorker(worker: ExtraWorker): void {
  worker.terminate();
  if (workers.includes(worker)) workers.splice(workers.indexOf(worker), 1);
}

/** WebAssembly memory never shrinks: only terminating a worker frees it. */
function resetIdleTimer(): void {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(() => [...workers].forEach(removeWorker), IDLE_TIMEOUT_MS);
}
