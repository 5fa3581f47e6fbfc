/** The inputs of a question, which depend on its kind. */

import { useId } from "preact/hooks";
import { lazy } from "../../../components/common/lazy";
import type { QuestionView, StepOutline } from "../../../generated/rpc";
import { showRail } from "../../../state/panes";
import { setting } from "../../../state/settings";
import { formatPlural } from "../../../utils/format";
import type { Key, PartialSettings } from "../../../utils/schema";
import { InlineControls, OpenPanelButton } from "../InlineControls";
import { formatSettings } from "../lessons/stepPhase";
import type { Answer } from "./answers";

const ExerciseAnswer = lazy(() => import("./ExerciseAnswer").then((m) => m.ExerciseAnswer));

const MAX_INLINE_CONTROLS = 5;
const MAX_TEXT_LENGTH = 10_000;

interface Props {
  step: StepOutline;
  view: QuestionView;
  answer: Answer;
  onChange(changes: Answer): void;
  onCodePass(): void;
}

export function AnswerFields({ step, view, answer, onChange, onCodePass }: Props) {
  const groupName = useId();
  const hasManyControls = step.answerKeys.length > MAX_INLINE_CONTROLS;
  const goalKeys = Object.keys(step.goal) as Key[];
  const controlKeys = hasManyControls || !step.answerKeys.length ? goalKeys : step.answerKeys;
  const isEarlierRound =
    step.kind !== "tree" && !step.answerKeys.includes("round") && setting.round.value >= 0;
  const panel =
    step.goal.panel ?? step.start.panel ?? (step.kind === "choice" ? undefined : "curves");
  return (
    <>
      <InlineControls keys={controlKeys.filter((key) => key !== "panel" && key !== "round")} />
      {hasManyControls && (
        <button type="button" onClick={() => showRail("settings")}>
          Open Settings
        </button>
      )}
      {panel && step.kind !== "text" && step.kind !== "exercise" && (
        <OpenPanelButton panel={panel} />
      )}
      {step.answerKeys.length > 0 && (
        <p class="note">
          {describeAnswer(answer.settings)} {isEarlierRound && "It is marked at the last round."}
        </p>
      )}
      {view.choices.length > 0 && (
        <div class="question-choices" role="radiogroup" aria-label="Choices">
          {view.choices.map((choice) => (
            <label key={choice} class="check wrap-text">
              <input
                type="radio"
                name={groupName}
                checked={answer.choice === choice}
                onChange={() => onChange({ choice })}
              />
              {choice}
            </label>
          ))}
        </div>
      )}
      {view.answerLabel && (
        <label class="lesson-answer">
          {view.answerLabel}
          <input
            type="text"
            autocomplete="off"
            maxLength={40}
            value={answer.number ?? ""}
            onInput={({ currentTarget }) => onChange({ number: currentTarget.value })}
          />
        </label>
      )}
      {step.kind === "text" && (
        <textarea
          aria-label="Your answer"
          rows={7}
          maxLength={MAX_TEXT_LENGTH}
          value={answer.text ?? ""}
          onInput={({ currentTarget }) => onChange({ text: currentTarget.value })}
        />
      )}
      {step.exercise && (
        <ExerciseAnswer
          exerciseId={step.exercise}
          code={answer.code}
          onChange={(code) => onChange({ code })}
          onPass={onCodePass}
        />
      )}
    </>
  );
}

function describeAnswer({ splits, edits, ...others }: PartialSettings = {}): string {
  const parts = [
    formatSettings(others),
    splits && `a tree with ${formatPlural(splits.split("~").length, "split")}`,
    edits && formatPlural(edits.split("~").length, "edit"),
  ].filter(Boolean);
  return parts.length
    ? `Your answer is saved: ${parts.join(", ")}.`
    : "What you change in the lab is saved as your answer.";
}
