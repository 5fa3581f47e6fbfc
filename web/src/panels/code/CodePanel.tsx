/** The engine's own loop, or a program that reproduces the run on screen. */

import "./code.css";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { SegmentedControl } from "../../components/common/SegmentedControl";
import { useRpc } from "../../components/common/useRpc";
import { SCHEMA, type Settings } from "../../generated/schema";
import { setting, updateSettings } from "../../state/settings";
import { Listing } from "./Listing";
import { Program } from "./Program";

export function CodePanel() {
  const selected = setting.code.value;
  return (
    <div class="stack">
      <SegmentedControl
        label={SCHEMA.code.label}
        options={SCHEMA.code.options}
        value={selected}
        onChange={(code) => updateSettings({ code: code as Settings["code"] })}
      />
      {selected === "loop" ? <FitLoop /> : <Program library={selected} />}
    </div>
  );
}

function FitLoop() {
  const args = { method: setting.method.value, task: setting.task.value };
  const { value, isPending, errorMessage } = useRpc("code.get_fit_loop", args);
  return (
    <div class="stack" aria-busy={isPending}>
      <ErrorMessage>{errorMessage}</ErrorMessage>
      {value && (
        <>
          <p class="help">
            This is the code that fits the model on screen, read from <code>{value.path}</code>,
            line {value.firstLine}.
          </p>
          <Listing code={value.functionText} label="The loop" />
          <details>
            <summary>The whole file</summary>
            <Listing code={value.fileText} label="The whole file" />
          </details>
        </>
      )}
    </div>
  );
}
