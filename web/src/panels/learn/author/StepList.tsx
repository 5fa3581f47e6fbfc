/** The draft's steps, of which one is open for editing, and the button that adds one. */

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../../../components/common/Icon";
import { IconButton } from "../../../components/common/IconButton";
import type { DraftProblem } from "../../../generated/rpc";
import { SCHEMA } from "../../../generated/schema";
import { createStepId, type DraftStep, getStepSetup, type StepKind, selectSteps } from "./draft";
import { draft, updateDraft } from "./draftStore";
import { StepEditor } from "./StepEditor";
import { captureSetup, STEP_KINDS } from "./stepKinds";

/** It outlives the list, so that a preview returns to the same step. */
const openStepId = signal<string | undefined>(undefined);

export function StepList({ problems }: { problems: DraftProblem[] }) {
  const { steps } = draft.value;
  const [isAdding, setAdding] = useState(false);
  const list = useRef<HTMLOListElement>(null);
  const shouldFocus = useRef(false);
  useLayoutEffect(() => {
    if (shouldFocus.current) list.current?.querySelector("textarea")?.focus();
    shouldFocus.current = false;
  }, [steps]);

  function addStep(kind: StepKind) {
    const id = createStepId(steps);
    const step = { id, kind, ask: "", setup: captureSetup(kind), ...STEP_KINDS[kind].fields };
    shouldFocus.current = true;
    openStepId.value = id;
    updateDraft({ steps: [...steps, step] });
    setAdding(false);
  }
  return (
    <>
      <ol ref={list} class="author-steps">
        {steps.map((step, index) => (
          <StepItem
            key={step.id}
            index={index}
            steps={steps}
            problem={problems.find(({ stepIndex }) => stepIndex === index)?.message}
          />
        ))}
      </ol>
      <button
        type="button"
        aria-expanded={isAdding}
        disabled={steps.length >= (SCHEMA.step.range?.high ?? 0)}
        onClick={() => setAdding(!isAdding)}
      >
        <Icon name="add" />
        Add step
      </button>
      {isAdding && (
        <fieldset class="author-kinds" aria-label="Kind of step">
          {Object.entries(STEP_KINDS).map(([kind, { label }]) => (
            <button key={kind} type="button" onClick={() => addStep(kind as StepKind)}>
              {label}
            </button>
          ))}
        </fieldset>
      )}
      {(isAdding || !steps.length) && (
        <p class="help">A step opens the lab as it is now. Set it up first, under Settings.</p>
      )}
    </>
  );
}

interface ItemProps {
  steps: DraftStep[];
  index: number;
  problem: string | undefined;
}

function StepItem({ steps, index, problem }: ItemProps) {
  const step = steps[index];
  const isOpen = openStepId.value === step.id;
  const otherIndices = [...steps.keys()].filter((i) => i !== index);
  const keepSteps = (indices: number[]) => updateDraft({ steps: selectSteps(steps, indices) });
  const moveStep = (position: number) =>
    keepSteps([...otherIndices.slice(0, position), index, ...otherIndices.slice(position)]);
  const updateStep = (changes: Partial<DraftStep>) =>
    updateDraft({
      steps: steps.map((other) => (other === step ? { ...step, ...changes } : other)),
    });
  return (
    <li>
      <div class="author-step-header">
        <button
          type="button"
          class="borderless author-step-title"
          aria-expanded={isOpen}
          onClick={() => (openStepId.value = isOpen ? undefined : step.id)}
        >
          <b>
            {index + 1}. {STEP_KINDS[step.kind ?? "predict"].label}
          </b>
          {!isOpen && <span class="help">{step.ask}</span>}
        </button>
        <IconButton
          icon="up"
          label={`Move step ${index + 1} up`}
          disabled={index === 0}
          onClick={() => moveStep(index - 1)}
        />
        <IconButton
          icon="down"
          label={`Move step ${index + 1} down`}
          disabled={index === steps.length - 1}
          onClick={() => moveStep(index + 1)}
        />
        <IconButton
          icon="close"
          label={`Delete step ${index + 1}`}
          onClick={() => keepSteps(otherIndices)}
        />
      </div>
      {isOpen && (
        <StepEditor step={step} setup={getStepSetup(steps, index)} onChange={updateStep} />
      )}
      {problem && (
        <p class="error-message" role="status">
          {formatProblem(problem)}
        </p>
      )}
    </li>
  );
}

/** The editor's labels for the fields that the engine's messages start with. */
const FIELD_LABELS: Record<string, string> = {
  ask: "The question",
  do: "The instruction",
  result: "The explanation",
  setup: "The set-up",
  "answer.equals": "The formula",
  "answer.within": "The tolerance",
  "answer.label": "The label",
  "answer.hint": "The hint",
  choices: "The list of choices",
  checks: "The list of conditions",
};

export const formatProblem = (message: string): string =>
  message
    .replace(/^checks (?=are|cannot)/, "The conditions ")
    .replace(/^[a-z][\w.]*(?= )/, (field) => FIELD_LABELS[field] ?? `The ${field}`)
    .replace(/^choices\[(\d+)\]\.\w+/, "Choice $1")
    .replace(/^checks\[(\d+)\]\.that/, "Condition $1");
