/** An editor whose code gets the data on screen, and can put a model on the map. */

import { CodeEditor } from "../../components/editor/CodeEditor";
import { RunControls } from "../../components/editor/RunControls";
import { RunOutput } from "../../components/editor/RunOutput";
import { isDataShared, TableConsent } from "../../components/editor/TableConsent";
import { useSandboxRun } from "../../components/editor/useSandboxRun";
import { callEngine } from "../../rpc/client";
import { run } from "../../state/lab";
import { getSavedCode, saveCode } from "../../state/savedCode";
import { STARTER_CODE } from "./starter";
import { shownModel } from "./state";
import "./scratchpad.css";

const CODE_ID = "scratchpad";
const ENTRY_POINT = "boosting_lab.exercises.scratchpad:run_scratchpad";
/** None, as plain data: the input with no table, and the result with no call to `show`. */
const NO_DATA = "null";

const getSource = () => getSavedCode(CODE_ID) ?? STARTER_CODE;

export function ScratchpadPanel() {
  const runner = useSandboxRun();

  const runCode = () =>
    runner.start(async (runJob, signal) => {
      const [base, source] = [run.value, getSource()];
      if (!base) throw new Error("There is no data on the map yet.");
      const settings = base.request;
      const { input } = isDataShared(base)
        ? await callEngine("scratchpad.build_input", { settings }, { signal })
        : { input: NO_DATA };
      const outcome = await runJob({ source, entryPoint: ENTRY_POINT, input });
      if (outcome.status !== "ok") return;
      const { result } = outcome;
      shownModel.value =
        result === NO_DATA
          ? undefined
          : {
              base,
              ...(await callEngine("scratchpad.draw_model", { settings, result }, { signal })),
            };
    });

  return (
    <div class="scratchpad">
      <RunControls runner={runner} onRun={runCode}>
        <TableConsent base={run.value} />
      </RunControls>
      <CodeEditor
        label="Scratchpad code"
        value={getSource()}
        errorLine={runner.errorLine}
        onChange={(source) => saveCode(CODE_ID, source)}
        onRun={runCode}
      />
      <RunOutput runner={runner} />
      <p class="help">
        The data on the map is in <code>X</code>, <code>y</code>, <code>X_test</code>,{" "}
        <code>y_test</code>, <code>feature_names</code> and <code>class_names</code>.{" "}
        <code>show(model)</code> draws a function of <code>X</code>, or any object with{" "}
        <code>predict</code>.
      </p>
    </div>
  );
}
