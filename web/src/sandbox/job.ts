/** Runs one job on a started worker. The job can forge any message, so each one is validated. */

import { formatCount } from "../utils/format";
import {
  type JobEnd,
  MAX_OUTPUT_LENGTH,
  MAX_RESULT_LENGTH,
  type SandboxJob,
  type SandboxOutcome,
} from "./protocol";

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_MESSAGE_LENGTH = 2000;

export interface RunOptions {
  signal?: AbortSignal;
  /** Called when the worker is ready, just before the code runs. */
  onStart?(): void;
  onOutput?(text: string): void;
}

export const STOPPED: JobEnd = { status: "stopped", message: "Stopped." };
const OUTPUT_LIMIT: JobEnd = {
  status: "output-limit",
  message: `Stopped: the code printed more than ${formatCount(MAX_OUTPUT_LENGTH)} characters.`,
};

const describeCrash = (cause: string): JobEnd => ({
  status: "crashed",
  message: `Python stopped unexpectedly: ${cause.slice(0, MAX_MESSAGE_LENGTH)}`,
});

/** Resolves at the job's end or its first exceeded limit. The caller terminates the worker. */
export function runJob(
  port: MessagePort,
  job: SandboxJob,
  { signal, onOutput }: RunOptions,
): Promise<SandboxOutcome> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = job;
  return new Promise((resolve) => {
    let output = "";
    let messageCount = 0;
    const timeoutMessage = `Stopped after ${timeoutMs / 1000} seconds. Is there an endless loop?`;
    const timer = setTimeout(finishJob, timeoutMs, { status: "timeout", message: timeoutMessage });
    const stopJob = () => finishJob(STOPPED);

    function finishJob(end: JobEnd): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stopJob);
      port.onmessage = null;
      resolve({ ...end, output });
    }

    signal?.addEventListener("abort", stopJob);
    port.onmessage = ({ data }) => {
      if (typeof data?.text !== "string") return finishJob(describeCrash("invalid message."));
      if (data.type !== "output") return finishJob(parseJobEnd(data.type, data.text));
      const text = data.text.slice(0, MAX_OUTPUT_LENGTH - output.length);
      output += text;
      onOutput?.(text);
      if (text !== data.text || ++messageCount > MAX_OUTPUT_LENGTH) finishJob(OUTPUT_LIMIT);
    };
    port.postMessage({ source: job.source, entryPoint: job.entryPoint, input: job.input });
  });
}

function parseJobEnd(type: unknown, text: string): JobEnd {
  if (text.length > MAX_RESULT_LENGTH) {
    return describeCrash(`the result exceeds ${formatCount(MAX_RESULT_LENGTH)} characters.`);
  }
  if (type === "ok") return { status: "ok", result: text };
  if (type !== "error") return describeCrash(text);
  try {
    const { message, traceback, line } = JSON.parse(text);
    return {
      status: "error",
      message: String(message).slice(0, MAX_MESSAGE_LENGTH),
      traceback: String(traceback).slice(0, MAX_OUTPUT_LENGTH),
      line: Number.isInteger(line) && line > 0 ? line : undefined,
    };
  } catch {
    return describeCrash("invalid error report.");
  }
}
