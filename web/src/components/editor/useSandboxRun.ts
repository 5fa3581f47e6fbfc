/** The state of a panel that runs the user's code: what it printed, and how it ended. */

import { useEffect, useRef, useState } from "preact/hooks";
import {
  isSandboxStarted,
  retainSandbox,
  runInSandbox,
  type SandboxJob,
  type SandboxOutcome,
} from "../../sandbox/client";
import { STOPPED } from "../../sandbox/job";

/** All that one press of Run does. `signal` aborts on Stop. */
type Task = (
  run: (job: SandboxJob) => Promise<SandboxOutcome>,
  signal: AbortSignal,
) => Promise<void>;

interface RunState {
  isRunning: boolean;
  /** True while a run waits for the sandbox's first start. */
  isStarting?: boolean;
  output: string;
  /** That of the task's last job. */
  outcome?: SandboxOutcome;
  /** What the task threw. */
  errorMessage?: string;
}

export interface SandboxRunner extends RunState {
  errorLine?: number;
  /** Stops the task in progress, if any, and starts this one. */
  start(task: Task): Promise<void>;
  stop(): void;
}

export function useSandboxRun(): SandboxRunner {
  const [state, setState] = useState<RunState>({ isRunning: false, output: "" });
  const activeController = useRef<AbortController | undefined>(undefined);
  useEffect(retainSandbox, []);
  useEffect(() => () => activeController.current?.abort(), []);

  async function start(task: Task): Promise<void> {
    activeController.current?.abort();
    activeController.current = new AbortController();
    const { signal } = activeController.current;
    const next: RunState = { isRunning: true, isStarting: !isSandboxStarted(), output: "" };
    const publish = () => signal.aborted || setState({ ...next });
    let isRenderScheduled = false;
    function onStart(): void {
      next.isStarting = false;
      publish();
    }
    // A loop can print thousands of lines in a frame.
    function onOutput(text: string): void {
      next.output += text;
      if (isRenderScheduled) return;
      isRenderScheduled = true;
      requestAnimationFrame(() => {
        isRenderScheduled = false;
        publish();
      });
    }

    publish();
    try {
      await task(async (job) => {
        next.outcome = await runInSandbox(job, { signal, onStart, onOutput });
        return next.outcome;
      }, signal);
    } catch (error) {
      next.errorMessage = (error as Error).message;
    }
    next.isRunning = next.isStarting = false;
    publish();
  }

  function stop(): void {
    activeController.current?.abort();
    setState(({ output }) => ({ isRunning: false, output, outcome: { ...STOPPED, output } }));
  }

  const errorLine = state.outcome?.status === "error" ? state.outcome.line : undefined;
  return { ...state, errorLine, start, stop };
}
