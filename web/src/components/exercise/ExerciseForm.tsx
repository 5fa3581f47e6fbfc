/** One exercise: its statement, the editor, Run, the verdict and the hints. */

import "./exercise.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ExerciseResult, ExerciseText, ExerciseVerdict } from "../../generated/rpc";
import { callEngine } from "../../rpc/client";
import { EXERCISE_ENTRY_POINT } from "../../sandbox/marking";
import type { PartialSettings } from "../../utils/schema";
import { CodeEditor } from "../editor/CodeEditor";
import { RunControls } from "../editor/RunControls";
import { RunOutput } from "../editor/RunOutput";
import { useSandboxRun } from "../editor/useSandboxRun";
import { STATEMENTS } from "./statements";
import { Verdict } from "./Verdict";

interface Props {
  exercise: ExerciseText;
  /** Undefined until the first edit. */
  code: string | undefined;
  /** If given, Run also fits these settings' data. */
  settings?: PartialSettings;
  /** Offers the solution, after the last hint. */
  hasSolution?: boolean;
  /** Shown under the verdict. */
  children?: ComponentChildren;
  onChange(code: string): void;
  onStart?(): void;
  onResult(result: ExerciseResult): void;
}

export function ExerciseForm(props: Props) {
  const { exercise, settings, hasSolution, children, onChange, onStart, onResult } = props;
  const code = props.code ?? exercise.starter;
  const runner = useSandboxRun();
  const [checked, setChecked] = useState<{ code: string; verdict: ExerciseVerdict }>();
  const [hintCount, setHintCount] = useState(0);
  const [isSolutionOpen, setSolutionOpen] = useState(false);
  const feedback = useRef<HTMLDivElement>(null);
  const hints = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (checked) feedback.current?.scrollIntoView({ block: "nearest" });
  }, [checked]);
  const output = useRef<HTMLDivElement>(null);
  const hasNotice = runner.isStarting || (runner.outcome && runner.outcome.status !== "ok");
  useLayoutEffect(() => {
    if (hasNotice) output.current?.scrollIntoView({ block: "nearest" });
  }, [hasNotice]);
  useLayoutEffect(() => {
    if (hintCount) hints.current?.scrollIntoView({ block: "nearest" });
  }, [hintCount, isSolutionOpen]);

  const runCode = () =>
    runner.start(async (runJob, signal) => {
      setChecked(undefined);
      onStart?.();
      const request = { answers: [{ exerciseId: exercise.id, code }], settings };
      const { input } = await callEngine("exercises.build_input", request, { signal });
      const outcome = await runJob({ source: code, entryPoint: EXERCISE_ENTRY_POINT, input });
      if (outcome.status !== "ok") return;
      const { result } = outcome;
      const reply = await callEngine("exercises.judge_result", { ...request, result }, { signal });
      setChecked({ code, verdict: reply.results[0].verdict });
      onResult(reply.results[0]);
    });

  const Statement = STATEMENTS[exercise.id];
  const isCurrent = checked?.code === code;
  return (
    <div class="exercise">
      <Statement />
      <CodeEditor
        label={`Your code for ${exercise.title}`}
        value={code}
        errorLine={(isCurrent && checked.verdict.line) || undefined}
        onChange={onChange}
        onRun={runCode}
      />
      <RunControls runner={runner} onRun={runCode}>
        {hintCount < exercise.hints.length ? (
          <button type="button" onClick={() => setHintCount(hintCount + 1)}>
            Hint {hintCount + 1} of {exercise.hints.length}
          </button>
        ) : (
          hasSolution && (
            <button
              type="button"
              aria-pressed={isSolutionOpen}
              // The second click of a double click on the last hint must not give the answer away.
              onClick={({ detail }) => detail < 2 && setSolutionOpen(!isSolutionOpen)}
            >
              Solution
            </button>
          )
        )}
        <button
          type="button"
          title="Ctrl+Z in the editor brings your code back"
          disabled={code === exercise.starter}
          onClick={() => {
            if (confirm("Replace your code with the starter?")) onChange(exercise.starter);
          }}
        >
          Reset
        </button>
      </RunControls>
      <div class="exercise-feedback" ref={feedback} aria-live="polite">
        {checked && <Verdict verdict={checked.verdict} isCurrent={isCurrent} />}
        {children}
      </div>
      <div class="exercise-feedback" ref={output}>
        <RunOutput runner={runner} />
      </div>
      <div class="exercise-feedback" ref={hints} aria-live="polite">
        {exercise.hints.slice(0, hintCount).map((hint, index) => (
          <p key={hint}>
            <b>Hint {index + 1}.</b>{" "}
            {hint.split("`").map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}
          </p>
        ))}
        {isSolutionOpen && (
          <CodeEditor label="Solution" value={exercise.solution} onChange={() => {}} isReadOnly />
        )}
      </div>
    </div>
  );
}
