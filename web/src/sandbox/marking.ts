/** Marks answers to exercises: the sandbox runs them, and the engine judges what they returned. */

import { callEngine } from "../rpc/client";
import { runInSandbox } from "./client";

export interface CodeAnswer {
  exerciseId: string;
  code: string;
}

export interface CodeMark {
  /** "unmarked" means that marking was stopped, or that the sandbox did not start. */
  status: "passed" | "failed" | "unmarked";
  message: string;
}

export const EXERCISE_ENTRY_POINT = "boosting_lab.exercises.harness:run_exercises";
const TIMEOUT_MS = 3000;
const MAX_WORKER_COUNT = 4;

export const markExercise = async (answer: CodeAnswer, signal?: AbortSignal): Promise<CodeMark> =>
  (await markAnswers([answer], signal))[0];

/** Each submission is one student's answers, and gets a worker of its own. */
export async function markSubmissions(
  submissions: CodeAnswer[][],
  options: { signal?: AbortSignal; onMarks?(index: number, marks: CodeMark[]): void } = {},
): Promise<CodeMark[][]> {
  const marks: CodeMark[][] = [];
  const queue = submissions.entries(); // shared, so each submission is taken once
  async function drainQueue(): Promise<void> {
    for (const [index, answers] of queue) {
      marks[index] = await markAnswers(answers, options.signal);
      options.onMarks?.(index, marks[index]);
    }
  }
  const workerCount = Math.min(navigator.hardwareConcurrency, MAX_WORKER_COUNT);
  await Promise.all(Array.from({ length: workerCount }, drainQueue));
  return marks;
}

async function markAnswers(answers: CodeAnswer[], signal?: AbortSignal): Promise<CodeMark[]> {
  if (!answers.length || signal?.aborted) {
    return answers.map(() => ({ status: "unmarked", message: "Marking was stopped." }));
  }
  const { input } = await callEngine("exercises.build_input", { answers });
  const job = { source: "", entryPoint: EXERCISE_ENTRY_POINT, input, timeoutMs: TIMEOUT_MS };
  const outcome = await runInSandbox(job, { signal });
  if (outcome.status === "ok") {
    const { result } = outcome;
    const { results } = await callEngine("exercises.judge_result", { answers, result });
    return results.map(({ verdict: { isPassed, message } }) => ({
      status: isPassed ? "passed" : "failed",
      message,
    }));
  }
  const { status, message } = outcome;
  if (status === "stopped" || status === "unavailable") {
    return answers.map(() => ({ status: "unmarked", message }));
  }
  if (answers.length === 1) return [{ status: "failed", message }];
  // One endless loop must not cost the student the other exercises.
  const marks: CodeMark[] = [];
  for (const answer of answers) marks.push(await markExercise(answer, signal));
  return marks;
}
