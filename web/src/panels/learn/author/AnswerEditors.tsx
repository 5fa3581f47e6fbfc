/** The editors of what makes an answer correct: choices, a number, or a goal and its checks. */

import { useId } from "preact/hooks";
import type { FigureValue } from "../../../generated/rpc";
import { SCHEMA } from "../../../generated/schema";
import { settings } from "../../../state/settings";
import {
  getFitSettings,
  HYPERPARAMETER_SETTINGS,
  isApplicable,
  type Key,
  type PartialSettings,
  pickSettings,
  resolveSettings,
} from "../../../utils/schema";
import { applyChanges } from "../homework/questionSettings";
import { formatSettings } from "../lessons/stepPhase";
import type { DraftStep } from "./draft";
import { FigureSelect, ListField, NumberInput, TextField } from "./fields";

export interface EditorProps {
  step: DraftStep;
  /** The step's own or inherited set-up. */
  setup: PartialSettings;
  onChange(changes: Partial<DraftStep>): void;
}

export function ChoicesEditor({ step: { choices = [] }, onChange }: EditorProps) {
  const groupName = useId();
  const isComputed = choices.some((choice) => choice.when !== undefined);
  const markCorrect = (index: number) =>
    onChange({
      choices: choices.map((choice, i) => ({
        ...choice,
        when: undefined,
        correct: i === index || undefined,
      })),
    });
  const switchToConditions = () =>
    onChange({ choices: choices.map((choice) => ({ ...choice, correct: undefined, when: "" })) });
  return (
    <>
      <ListField
        noun="choice"
        items={choices}
        onChange={(items) => onChange({ choices: items })}
        renderItem={(choice, update, index) => (
          <>
            <TextField
              label={`Choice ${index + 1}`}
              value={choice.text}
              onChange={(text) => update({ text })}
            />
            {isComputed ? (
              <TextField
                label="Correct when"
                placeholder="no other choice is"
                value={choice.when}
                onChange={(when) => update({ when })}
              />
            ) : (
              <label class="check">
                <input
                  type="radio"
                  name={groupName}
                  checked={Boolean(choice.correct)}
                  onChange={() => markCorrect(index)}
                />
                Correct
              </label>
            )}
            {(isComputed || choice.why !== undefined) && (
              <TextField label="Why" value={choice.why} onChange={(why) => update({ why })} />
            )}
          </>
        )}
      />
      <button type="button" onClick={() => onChange({ choices: [...choices, { text: "" }] })}>
        Add choice
      </button>
      <label class="check wrap-text">
        <input
          type="checkbox"
          checked={isComputed}
          onChange={() => (isComputed ? markCorrect(0) : switchToConditions())}
        />
        The sample decides which is correct
      </label>
      {isComputed && <p class="help">A condition is a formula, such as test_error &lt; 0.1.</p>}
    </>
  );
}

export function NumberEditor({ step, setup, onChange }: EditorProps) {
  const answer = step.answer ?? { equals: "" };
  const update = (changes: object) => onChange({ answer: { ...answer, ...changes } });
  return (
    <>
      <FigureSelect
        label="Computed number"
        settings={applyChanges(setup, step.goal ?? {})}
        selectedName={answer.equals}
        onSelect={({ name }) => update({ equals: name })}
      />
      <TextField
        label="Or a formula"
        value={answer.equals}
        onChange={(equals) => update({ equals })}
      />
      <NumberInput
        label="Tolerance (0.01 is one percentage point)"
        placeholder="The digits on screen"
        value={answer.within}
        onChange={(within) => update({ within })}
      />
      <TextField
        label="Label of the field"
        placeholder="Answer"
        value={answer.label}
        onChange={(label) => update({ label })}
      />
      <TextField label="Hint" value={answer.hint} onChange={(hint) => update({ hint })} />
    </>
  );
}

export function GoalEditor({ step, setup, onChange }: EditorProps) {
  const [start, lab] = [resolveSettings(setup), settings.value];
  const keys = [...Object.keys(getFitSettings(lab)), "round"] as Key[];
  const changes = pickSettings(
    lab,
    keys.filter((key) => key !== "seed" && lab[key] !== start[key]),
  );
  return (
    <div class="author-field">
      Settings to reach
      <p class="help">
        {step.goal
          ? formatSettings(step.goal)
          : "None. Change the lab to the settings that students must reach, or add a condition."}
      </p>
      <div class="row">
        <button
          type="button"
          disabled={!Object.keys(changes).length}
          onClick={() => onChange({ goal: changes })}
        >
          Use the lab's changes
        </button>
        {step.goal && (
          <button type="button" onClick={() => onChange({ goal: undefined })}>
            Clear
          </button>
        )}
      </div>
    </div>
  );
}

export function ChecksEditor({ step, setup, onChange }: EditorProps) {
  const checks = step.checks ?? [];
  const isTree = step.kind === "tree";
  const start = resolveSettings(setup);
  const modelSettings = [SCHEMA.method, ...HYPERPARAMETER_SETTINGS].filter(({ key }) =>
    isApplicable(key, start),
  );
  const defaultFreeKeys = modelSettings.map(({ key }) => key).filter((key) => !(key in setup));
  const freeKeys = step.free ?? defaultFreeKeys.filter((key) => key !== "method");
  function addCheck({ name, number }: FigureValue) {
    const that = `${name} <= ${Number((number.value ?? 0).toPrecision(3))}`;
    const mainKeys = modelSettings.filter(({ group }) => group === "method").map(({ key }) => key);
    const isFirstCheck = !isTree && !checks.length && !step.free;
    onChange({ checks: [...checks, { that }], ...(isFirstCheck && { free: mainKeys }) });
  }
  const toggleKey = (key: Key) =>
    onChange({
      free: freeKeys.includes(key) ? freeKeys.filter((other) => other !== key) : [...freeKeys, key],
    });
  const { splits, round } = settings.value;
  return (
    <>
      <ListField
        noun="condition"
        items={checks}
        onChange={(items) => onChange({ checks: items })}
        renderItem={(check, update, index) => (
          <>
            <TextField
              label={`Condition ${index + 1}`}
              value={check.that}
              onChange={(that) => update({ that })}
            />
            <TextField label="Hint" value={check.hint} onChange={(hint) => update({ hint })} />
          </>
        )}
      />
      <FigureSelect
        label="Add a condition, from the lab's values"
        settings={{
          ...getFitSettings(settings.value),
          ...(isTree ? { splits, panel: "manual" } : { round }),
        }}
        onSelect={addCheck}
      />
      {!isTree && checks.length > 0 && (
        <details>
          <summary>Settings that students may change ({freeKeys.length})</summary>
          {modelSettings.map(({ key, label }) => (
            <label key={key} class="check author-free-key">
              <input
                type="checkbox"
                checked={freeKeys.includes(key)}
                onChange={() => toggleKey(key)}
              />
              {label}
            </label>
          ))}
        </details>
      )}
    </>
  );
}
