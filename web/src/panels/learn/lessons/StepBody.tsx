/** One step: predict, act, check, and read why. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import type { LessonOutline } from "../../../generated/rpc";
import { applyPreset } from "../../../state/ownWork";
import { lessonGoalMethod, setting, updateSettings } from "../../../state/settings";
import type { PartialSettings } from "../../../utils/schema";
import { BackToOwnWork } from "../Card";
import { Explanation } from "./Explanation";
import { lessonAttemptCount } from "./library";
import { getStepSettings } from "./progress";
import { SentenceText } from "./SentenceText";
import { formatSettings, getStepPhase } from "./stepPhase";
import { Task } from "./Task";
import { useMark } from "./useMark";
import { useReview } from "./useReview";

interface Props {
  lesson: LessonOutline;
  number: number;
  /** The navigation buttons, shown once the step is passed. */
  children: ComponentChildren;
}

export function StepBody({ lesson, number, children }: Props) {
  const [selections, setSelections] = useState<number[]>([]);
  const choiceIndex = selections.at(-1);
  const { review, isCurrent, errorMessage, hint, isPassed, checkAnswer } = useReview(
    lesson.name,
    number,
    choiceIndex,
  );
  const { start, goal } = lesson.steps[number - 1];
  const phase = errorMessage ? "error" : getStepPhase(review, choiceIndex, isPassed);

  useLayoutEffect(() => {
    lessonGoalMethod.value = goal.method;
    return () => {
      lessonGoalMethod.value = undefined;
    };
  }, [goal]);

  // Hatching is valid only for the final model of the reviewed run.
  const isHatchValid = () => isCurrent && setting.round.value < 0 && !setting.alone.value;
  useMark(review?.mark?.shape === "ring" || isHatchValid() ? review?.mark : undefined);

  // A phase change removes the focused button, so move the focus to the card's body.
  const body = useRef<HTMLDivElement>(null);
  const shouldFocus = useRef(lessonAttemptCount.peek() > 0);
  useLayoutEffect(() => {
    if (!shouldFocus.current || phase === "loading") return;
    shouldFocus.current = false;
    body.current?.focus({ preventScroll: true });
    body.current?.scrollTo(0, 0);
  }, [phase]);
  const recordFocus = () => {
    shouldFocus.current = Boolean(body.current?.contains(document.activeElement));
  };

  const choiceButtons = (
    <fieldset class="row lesson-choices" aria-label="Choices">
      {review?.choices.map((text, i) => (
        <button key={i} type="button" onClick={() => setSelections([...selections, i])}>
          {text}
        </button>
      ))}
    </fieldset>
  );
  const stepSettings = { ...start, lesson: lesson.name, step: number };
  const restoreSettings = (requiredSettings: PartialSettings) =>
    "data" in requiredSettings
      ? applyPreset(getStepSettings(lesson, number))
      : updateSettings(requiredSettings);

  return (
    <div
      ref={body}
      class="lesson-body"
      tabIndex={-1}
      data-phase={phase}
      aria-busy={!isCurrent && !errorMessage}
      onClickCapture={recordFocus}
      onKeyDownCapture={recordFocus}
      onFocusOut={({ relatedTarget }) => {
        if (relatedTarget && !body.current?.contains(relatedTarget as Node))
          shouldFocus.current = false;
      }}
    >
      {phase === "error" && <ErrorMessage>{errorMessage}</ErrorMessage>}
      {phase === "loading" && <p class="muted">Setting up the lab…</p>}
      {review && phase === "settings-changed" && (
        <>
          <p>
            This step is about another set-up. It needs {formatSettings(review.requiredSettings)}.
          </p>
          <div class="row lesson-actions">
            <BackToOwnWork />
            <button
              type="button"
              class="primary"
              onClick={() => restoreSettings(review.requiredSettings)}
            >
              Put it back
            </button>
          </div>
        </>
      )}
      {review && phase === "predict" && (
        <>
          <p class="lesson-text">
            <b class="lesson-verdict">Predict.</b> <SentenceText sentence={review.question} />
          </p>
          {choiceButtons}
        </>
      )}
      {review && phase === "act" && (
        <Task
          review={review}
          start={start}
          goal={goal}
          choiceIndex={choiceIndex}
          hint={hint}
          onCheck={checkAnswer}
        />
      )}
      {review?.verdict && phase === "incorrect" && (
        <>
          <p class="lesson-text">
            <SentenceText sentence={review.verdict.result} />
          </p>
          <p role="status">
            <b class="lesson-verdict">Not “{review.choices[choiceIndex ?? 0]}”.</b> So what did
            happen?
          </p>
          {choiceButtons}
        </>
      )}
      {review?.verdict && phase === "passed" && (
        <>
          <Explanation
            verdict={review.verdict}
            choices={review.choices}
            predictedIndex={selections[0]}
            onSelectSeed={(seed) =>
              applyPreset({ ...stepSettings, round: undefined, ...goal, seed })
            }
          />
          <div class="row lesson-actions">{children}</div>
        </>
      )}
    </div>
  );
}
