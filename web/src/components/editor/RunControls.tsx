/** Run and Stop. They are separate buttons, so that a double click on Run does not stop. */

import type { ComponentChildren } from "preact";
import { isCodeStorageDenied } from "../../state/savedCode";
import { ErrorMessage } from "../common/ErrorMessage";
import { Icon } from "../common/Icon";
import type { SandboxRunner } from "./useSandboxRun";

const STARTING_STATUS = (
  <>
    <progress aria-hidden="true" /> Starting Python. Later runs are quick.
  </>
);

interface Props {
  runner: SandboxRunner;
  onRun(): void;
  children?: ComponentChildren;
}

export function RunControls({ runner, onRun, children }: Props) {
  const { isRunning, isStarting, outcome, errorMessage } = runner;
  const hasFinished = outcome?.status === "ok" && !errorMessage;
  return (
    <>
      <div class="row">
        <button type="button" class="primary" title="Ctrl+Enter" onClick={onRun}>
          <Icon name="play" />
          Run
        </button>
        <button type="button" disabled={!isRunning} onClick={runner.stop}>
          Stop
        </button>
        {children}
        <span class="muted" role="status" aria-busy={isRunning}>
          {isRunning ? (isStarting ? STARTING_STATUS : "Running…") : hasFinished && "Finished."}
        </span>
      </div>
      <ErrorMessage>
        {isCodeStorageDenied.value &&
          "This browser is not saving your code. Copy it before you leave the page."}
      </ErrorMessage>
    </>
  );
}
