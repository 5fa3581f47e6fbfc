/** Runs the engine's jobs round-robin, and processes the page's messages between slices. */

import type { PyodideInterface } from "pyodide";
import type { PyBuffer } from "pyodide/ffi";
import type { FromWorker, ToWorker } from "./protocol";
import { loadPack, loadRuntime } from "./runtime";

/** `Dispatcher` in rpc/dispatch.py. */
interface Dispatcher {
  start_job(id: number, name: string, args: string, attachment?: Uint8Array): void;
  step_job(id: number): PyBuffer | string | undefined;
  drop_job(id: number): void;
}

const postToPage = (message: FromWorker, transfer: Transferable[] = []) =>
  postMessage(message, { transfer });

const getLastErrorLine = (error: unknown) =>
  (error instanceof Error ? error.message : String(error)).trim().split("\n").at(-1) ?? "";

const reportFailure = (error: unknown) =>
  postToPage({ type: "failed", message: getLastErrorLine(error) });

const getHeapBytes = (pyodide: PyodideInterface) =>
  (pyodide as unknown as { _module: { HEAPU8: Uint8Array } })._module.HEAPU8.length;

function serveCalls(pyodide: PyodideInterface, dispatcher: Dispatcher): void {
  const activeJobs = new Set<number>();
  const runQueue: number[] = [];
  // A MessageChannel task queues behind the page's messages, without setTimeout's 4 ms clamp.
  const scheduler = new MessageChannel();

  function enqueueJob(id: number): void {
    if (runQueue.push(id) === 1) scheduler.port2.postMessage(null);
  }

  function closeJob(id: number): void {
    if (activeJobs.delete(id)) dispatcher.drop_job(id);
  }

  function reportJobError(id: number, error: unknown): void {
    closeJob(id);
    postToPage({ type: "fault", id, message: getLastErrorLine(error) });
  }

  function runSlice(id: number): void {
    const result = dispatcher.step_job(id);
    if (result === undefined) {
      closeJob(id);
    } else if (typeof result === "string") {
      loadPack(pyodide, result).then(
        () => enqueueJob(id),
        (error) => reportJobError(id, error),
      );
    } else {
      try {
        const block = (result.toJs() as Uint8Array<ArrayBuffer>).buffer;
        postToPage({ type: "reply", id, block, heapBytes: getHeapBytes(pyodide) }, [block]);
      } finally {
        result.destroy();
      }
      enqueueJob(id);
    }
  }

  scheduler.port1.onmessage = () => {
    const id = runQueue.shift() as number;
    if (runQueue.length) scheduler.port2.postMessage(null);
    try {
      if (activeJobs.has(id)) runSlice(id);
    } catch (error) {
      // Anything but an ordinary Python exception leaves the interpreter unusable.
      if (error instanceof pyodide.ffi.PythonError) {
        console.error(error.message);
        reportJobError(id, error);
      } else reportFailure(error);
    }
  };

  self.onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "cancel") return closeJob(data.id);
    dispatcher.start_job(data.id, data.name, data.args, data.attachment);
    activeJobs.add(data.id);
    enqueueJob(data.id);
  };
}

async function startWorker(): Promise<void> {
  const pyodide = await loadRuntime((progress) => postToPage({ type: "progress", ...progress }));
  pyodide.pyimport("boosting_lab.rpc.handlers.run").destroy();
  serveCalls(pyodide, pyodide.pyimport("boosting_lab.rpc.dispatch").Dispatcher());
  postToPage({ type: "ready" });
}

// Wait for the page's "start" message, so that its first render gets the bandwidth first.
addEventListener("message", () => startWorker().catch(reportFailure), { once: true });
