/** A step's instruction, the controls for its goal, its answer field and Check. */

import { useState } from "preact/hooks";
import type { StepReview } from "../../../generated/rpc";
import type { Key, PartialSettings } from "../../../utils/schema";
import { InlineControls, OpenPanelButton } from "../InlineControls";
import { type Sentence, SentenceText } from "./SentenceText";

interface Props {
  review: StepReview;
  start: PartialSettings;
  goal: PartialSettings;
  choiceIndex: number | undefined;
  hint: Sentence | undefined;
  onCheck(typedAnswer: string): void;
}

export function Task({ review, start, goal, choiceIndex, hint, onCheck }: Props) {
  const [typedAnswer, setTypedAnswer] = useState("");
  const { panel, round, ...controlledSettings } = goal;
  const controlKeys = new Set([...Object.keys(controlledSettings), ...review.freeKeys]);
  const requiredPanel = panel ?? start.panel;
  return (
    <>
      <p class="lesson-text">
        <b class="lesson-verdict">Try it.</b> <SentenceText sentence={review.instruction} />
      </p>
      <InlineControls keys={[...controlKeys] as Key[]} />
      {requiredPanel && <OpenPanelButton panel={requiredPanel} />}
      <div role="status" class="lesson-hint">
        {hint && (
          <p class="error-message">
            <SentenceText sentence={hint} />
          </p>
        )}
      </div>
      <div class="row lesson-actions">
        {review.answerLabel ? (
          <label class="lesson-answer">
            {review.answerLabel}
            <input
              type="text"
              inputMode="decimal"
              autocomplete="off"
              value={typedAnswer}
              onInput={({ currentTarget }) => setTypedAnswer(currentTarget.value)}
              onKeyDown={({ key }) => key === "Enter" && onCheck(typedAnswer)}
            />
          </label>
        ) : (
          choiceIndex !== undefined && (
            <p class="help">You predict: {review.choices[choiceIndex]}</p>
          )
        )}
        <button type="button" class="primary" onClick={() => onCheck(typedAnswer)}>
          Check
        </button>
      </div>
    </>
  );
}
