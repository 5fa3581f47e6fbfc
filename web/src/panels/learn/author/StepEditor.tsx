/** The fields of one step. */

import { applyPreset } from "../../../state/ownWork";
import { getOptionLabel, resolveSettings } from "../../../utils/schema";
import { formatSettings } from "../lessons/stepPhase";
import {
  ChecksEditor,
  ChoicesEditor,
  type EditorProps,
  GoalEditor,
  NumberEditor,
} from "./AnswerEditors";
import { ExerciseEditor } from "./ExerciseEditor";
import { ListField, NumberInput, TextField } from "./fields";
import { captureSetup } from "./stepKinds";

export function StepEditor(props: EditorProps) {
  const { step, onChange } = props;
  const { kind = "predict" } = step;
  return (
    <>
      <TextField
        isMultiline
        label="Question"
        value={step.ask}
        onChange={(ask) => onChange({ ask })}
      />
      {(kind === "predict" || step.do !== undefined) && (
        <TextField
          isMultiline
          label="Instruction"
          value={step.do}
          onChange={(text) => onChange({ do: text })}
        />
      )}
      <SetupEditor {...props} />
      {(kind === "goal" || kind === "predict" || step.goal) && <GoalEditor {...props} />}
      {["goal", "tree", "predict"].includes(kind) && <ChecksEditor {...props} />}
      {step.choices && <ChoicesEditor {...props} />}
      {step.answer && <NumberEditor {...props} />}
      {kind === "exercise" && <ExerciseEditor {...props} />}
      {kind !== "exercise" && (
        <TextField
          isMultiline
          label="Explanation, shown after Check"
          placeholder="The test error is {test_error}."
          value={step.result}
          onChange={(result) => onChange({ result })}
        />
      )}
      <ListField
        noun="note"
        items={step.notes ?? []}
        onChange={(notes) => onChange({ notes })}
        renderItem={(note, update, index) => (
          <>
            <TextField
              isMultiline
              label={`Note ${index + 1}`}
              value={note.text}
              onChange={(text) => update({ text })}
            />
            <TextField
              label="Shown when"
              placeholder="always"
              value={note.when}
              onChange={(when) => update({ when })}
            />
          </>
        )}
      />
      <NumberInput
        label="Points"
        placeholder="1"
        value={step.points}
        onChange={(points) => onChange({ points })}
      />
    </>
  );
}

function SetupEditor({ step, setup, onChange }: EditorProps) {
  const resolved = resolveSettings(setup);
  const { data, method, task, seed, edits, splits, ...others } = setup;
  const parts = [
    getOptionLabel("data", resolved.data),
    getOptionLabel("method", resolved.method),
    formatSettings(others),
    edits && "edited points",
    splits && "a hand-built tree",
  ];
  return (
    <div class="author-field">
      Set-up
      <p class="help">{parts.filter(Boolean).join(", ")}</p>
      <div class="row">
        <button type="button" onClick={() => onChange({ setup: captureSetup(step.kind) })}>
          Take from lab
        </button>
        <button type="button" onClick={() => applyPreset({ ...setup, guide: "author" })}>
          Show in lab
        </button>
      </div>
    </div>
  );
}
