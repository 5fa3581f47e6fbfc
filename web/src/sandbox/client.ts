/** Runs untrusted Python, each job in a new worker. docs/scratchpad.md describes the isolation. */

import { SandboxHost, type SandboxWorker } from "./host";
import { type RunOptions, runJob, STOPPED } from "./job";
import type { SandboxJob, SandboxOutcome } from "./protocol";

export type { SandboxJob, SandboxOutcome };

/** How long the snapshot outlives its last user, so that a look at another stage is free. */
const HOST_IDLE_MS = 60_000;
/** Lets the page draw a result before the next worker competes for the processor. */
const SPARE_DELAY_MS = 150;

let host: SandboxHost | undefined;
let spareWorker: SandboxWorker | undefined;
let retainCount = 0;
let runningJobCount = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** Keeps a started worker ready until the returned function is called. */
export function retainSandbox(): () => void {
  retainCount++;
  updateSpareWorker();
  return () => {
    retainCount--;
    setTimeout(updateSpareWorker); // the next panel may retain it in the same render
  };
}

/** False until the first start, which takes seconds, has finished. */
export const isSandboxStarted = (): boolean => host?.isStarted ?? false;

/** Never rejects: every failure is an outcome. */
export async function runInSandbox(
  job: SandboxJob,
  options: RunOptions = {},
): Promise<SandboxOutcome> {
  const { signal } = options;
  if (signal?.aborted) return { ...STOPPED, output: "" };
  clearTimeout(idleTimer);
  const jobHost = getHost();
  const worker = spareWorker ?? jobHost.spawnWorker();
  spareWorker = undefined;
  runningJobCount++;
  try {
    await Promise.race([worker.ready, waitForAbort(signal)]);
    if (signal?.aborted) return { ...STOPPED, output: "" };
    options.onStart?.();
    return await runJob(worker.port, job, options);
  } catch (error) {
    if (host === jobHost) closeHost(); // the next job starts a new one
    const message = `Python could not start. ${(error as Error).message}`;
    return { status: "unavailable", message, output: "" };
  } finally {
    worker.terminate();
    runningJobCount--;
    setTimeout(updateSpareWorker, SPARE_DELAY_MS);
  }
}

function getHost(): SandboxHost {
  host ??= new SandboxHost();
  return host;
}

function closeHost(): void {
  host?.close();
  host = spareWorker = undefined;
}

function updateSpareWorker(): void {
  clearTimeout(idleTimer);
  if (!retainCount) {
    spareWorker?.terminate();
    spareWorker = undefined;
    if (!runningJobCount) idleTimer = setTimeout(closeHost, HOST_IDLE_MS);
  } else if (!runningJobCount) {
    spareWorker ??= getHost().spawnWorker();
  }
}

const waitForAbort = (signal?: AbortSignal) =>
  new Promise((resolve) => signal?.addEventListener("abort", resolve, { once: true }));
