/** Whether the checks pass and, if not, the smallest case that fails. */

import type { ExerciseVerdict } from "../../generated/rpc";

/** `isCurrent` is false once the code has been edited since the run. */
export function Verdict({ verdict, isCurrent }: { verdict: ExerciseVerdict; isCurrent: boolean }) {
  const { isPassed, message, passedCount, caseCount, failedCase, line, traceback } = verdict;
  return (
    <div class="exercise-verdict" data-passed={isPassed}>
      <p>
        <b>{isPassed ? "Right." : "Not yet."}</b> {line && `Line ${line}: `}
        {message}{" "}
        <span class="muted">
          {failedCase && `${passedCount} of ${caseCount} checks pass. `}
          {!isCurrent && "The code has changed since."}
        </span>
      </p>
      {failedCase && (
        <dl>
          <dt>Call</dt>
          <dd>{failedCase.call}</dd>
          <dt>Smallest failing input</dt>
          <dd>
            {failedCase.inputs.map((input) => (
              <span key={input}>{input}</span>
            ))}
          </dd>
          <dt>Expected</dt>
          <dd>{failedCase.expected}</dd>
          <dt>Got</dt>
          <dd>{failedCase.got}</dd>
        </dl>
      )}
      {line && (
        <details>
          <summary>Traceback</summary>
          <pre>{traceback}</pre>
        </details>
      )}
    </div>
  );
}
