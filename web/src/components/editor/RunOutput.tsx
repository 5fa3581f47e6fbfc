/** What a run printed, its traceback, and why it ended if it did not finish. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { ErrorMessage } from "../common/ErrorMessage";
import type { SandboxRunner } from "./useSandboxRun";
import "./editor.css";

export function RunOutput({ runner }: { runner: SandboxRunner }) {
  const { output, outcome, errorLine, errorMessage } = runner;
  const traceback = outcome?.status === "error" ? outcome.traceback : "";
  const failure = outcome?.status === "ok" ? undefined : outcome?.message;
  const message = errorMessage ?? (errorLine ? `Line ${errorLine}: ${failure}` : failure);
  const box = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => box.current?.scrollTo(0, box.current.scrollHeight), [output, traceback]);
  return (
    <>
      <ErrorMessage>{message && <span class="run-error">{message}</span>}</ErrorMessage>
      {(output || traceback) && (
        <pre
          class="run-output"
          ref={box}
          role="log"
          aria-live="off"
          aria-label="Output"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs the focus
          tabIndex={0}
        >
          {output}
          {traceback && <span class="run-traceback">{traceback}</span>}
        </pre>
      )}
    </>
  );
}
