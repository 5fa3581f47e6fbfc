/** A disposable worker: it runs one job, or makes the snapshot that the others start from. */

import "./worker-globals";
import { createSnapshot, restoreInterpreter } from "./interpreter";
import {
  type JobMessage,
  MAX_OUTPUT_LENGTH,
  type SandboxJob,
  type StartMessage,
  type WorkerSetup,
} from "./protocol";

const RUNNER = "boosting_lab.exercises.runner";

async function startWorker(setup: WorkerSetup): Promise<void> {
  const { port } = setup;
  if (!setup.snapshot) {
    const snapshot = await createSnapshot(setup, `import ${RUNNER}; ${RUNNER}.preload_modules()`);
    return port.postMessage(snapshot);
  }

  const pyodide = await restoreInterpreter(setup, setup.snapshot);
  const postToPage = (message: StartMessage | JobMessage) => port.postMessage(message);
  const decoder = new TextDecoder();
  let outputLength = 0;
  function writeOutput(bytes: Uint8Array): number {
    // The page enforces the limit. This only avoids queueing messages that it would discard.
    if (outputLength <= MAX_OUTPUT_LENGTH) {
      const text = decoder.decode(bytes.slice(0, 4 * MAX_OUTPUT_LENGTH + 4), { stream: true });
      outputLength += text.length;
      postToPage({ type: "output", text });
    }
    return bytes.length;
  }
  pyodide.setStdout({ write: writeOutput });
  pyodide.setStderr({ write: writeOutput });
  const runner = pyodide.pyimport(RUNNER);
  runner.reseed_generators();

  port.onmessage = ({ data: job }: MessageEvent<SandboxJob>) => {
    port.onmessage = null;
    try {
      const [type, text] = runner.run_job(job.source, job.entryPoint, job.input).toJs();
      postToPage({ type, text });
    } catch (error) {
      postToPage({ type: "crashed", text: String(error).trim().split("\n").at(-1) ?? "" });
    }
  };
  postToPage({ type: "ready" });
}

self.onmessage = ({ data: setup }: MessageEvent<WorkerSetup>) => {
  startWorker(setup).catch((error) =>
    setup.port.postMessage({ type: "failed", message: String(error) } satisfies StartMessage),
  );
};
