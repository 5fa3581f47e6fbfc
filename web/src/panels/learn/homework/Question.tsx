/** One question: its text, the fields and controls of its answer, and Check if it has feedback. */

import "./homework.css";
import { useLayoutEffect, useState } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { useRpc } from "../../../components/common/useRpc";
import type { AnswerFeedback, LessonOutline } from "../../../generated/rpc";
import type { PartialSettings } from "../../../utils/schema";
import { library } from "../lessons/library";
import { SentenceText } from "../lessons/SentenceText";
import { formatSettings } from "../lessons/stepPhase";
import { AnswerFields } from "./AnswerFields";
import { getAnswer, getWorkStore, updateAnswer } from "./answers";
import { isOtherSample } from "./questionSettings";
import { useQuestionLab } from "./useQuestionLab";

interface Props {
  lesson: LessonOutline;
  number: number;
  seed: number;
  /** Called when Check accepts the answer, or when its code passes a run. */
  onPass?(): void;
}

export function Question({ lesson, number, seed, onPass }: Props) {
  const step = lesson.steps[number - 1];
  const { differences, isBlocked, restoreSettings } = useQuestionLab(lesson, number, seed);
  const answer = getAnswer(lesson.name, step.id);
  const request = {
    siteLessons: library.value?.siteLessons ?? [],
    lessonName: lesson.name,
    stepNumber: number,
    seed,
    answer,
  };
  const { value: view, errorMessage } = useRpc("homework.get_question", {
    ...request,
    answer: { number: answer.number, settings: answer.settings },
  });

  const [checkedJson, setCheckedJson] = useState("");
  const answerJson = JSON.stringify([seed, answer]);
  const isChecked = checkedJson === answerJson;
  const check = useRpc("homework.check_answer", isChecked ? request : undefined);
  const feedback = isChecked && !check.isPending ? check.value : undefined;
  useLayoutEffect(() => {
    if (feedback && ["correct", "unmarked"].includes(feedback.mark.status)) onPass?.();
  }, [feedback]);

  if (errorMessage) return <ErrorMessage>{errorMessage}</ErrorMessage>;
  if (!view) return <p class="muted">Setting up the lab…</p>;
  return (
    <form
      class="stack question"
      onSubmit={(event) => {
        event.preventDefault();
        if (lesson.hasFeedback) setCheckedJson(answerJson);
      }}
    >
      <p class="lesson-text">
        <SentenceText sentence={[...view.question, " ", ...view.instruction]} />
      </p>
      {differences && (
        <p class={isBlocked ? "error-message" : "note"} role="status">
          {describeDifferences(differences)}{" "}
          <button type="button" class="link" onClick={restoreSettings}>
            Put it back
          </button>
        </p>
      )}
      <fieldset class="stack" disabled={isBlocked} aria-label="Your answer">
        <AnswerFields
          step={step}
          view={view}
          answer={answer}
          onChange={(changes) => updateAnswer(lesson.name, step.id, changes)}
          onCodePass={() => {
            if (lesson.hasFeedback) setCheckedJson(answerJson);
            onPass?.();
          }}
        />
        <ErrorMessage>{view.warning}</ErrorMessage>
        {lesson.hasFeedback && !step.exercise && (
          <button type="submit" class="question-check">
            Check
          </button>
        )}
      </fieldset>
      {!getWorkStore(lesson.name).isSaved.value && (
        <ErrorMessage>This browser cannot save your answers. Keep this page open.</ErrorMessage>
      )}
      <ErrorMessage>{isChecked && check.errorMessage}</ErrorMessage>
      <div role="status" class="lesson-hint">
        {feedback && <Feedback feedback={feedback} />}
      </div>
    </form>
  );
}

function describeDifferences({ round, ...differences }: PartialSettings): string {
  if (isOtherSample(differences)) return "The lab is not showing this question's sample.";
  return `This question is marked with ${formatSettings(differences) || "another round"}.`;
}

const VERDICTS = {
  correct: "Right.",
  incorrect: "Not yet.",
  unanswered: "There is no answer to check.",
  invalid: "This cannot be marked.",
  unmarked: "Saved. The lab does not mark this answer.",
  code: "Right.", // code is checked here only after a run has passed
};

function Feedback({ feedback: { mark, explanation } }: { feedback: AnswerFeedback }) {
  return (
    <p class="lesson-text">
      <b class="lesson-verdict">{VERDICTS[mark.status]}</b>{" "}
      <SentenceText sentence={[mark.reason, ...explanation].flatMap((part) => [...part, " "])} />
    </p>
  );
}
