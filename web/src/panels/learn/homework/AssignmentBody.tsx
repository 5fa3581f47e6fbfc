/** An open assignment: the student's name, one question at a time, and handing in. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { useRpc } from "../../../components/common/useRpc";
import type { LessonOutline } from "../../../generated/rpc";
import { applyPreset } from "../../../state/ownWork";
import { setting } from "../../../state/settings";
import { formatPlural } from "../../../utils/format";
import { lessonAttemptCount } from "../lessons/library";
import { getAnswer, getWorkStore, isAnswered } from "./answers";
import { HandIn } from "./HandIn";
import { Question } from "./Question";
import { StudentForm } from "./StudentForm";
import { getQuestionPreset } from "./useQuestionLab";

export function AssignmentBody({ lesson }: { lesson: LessonOutline }) {
  const { student } = getWorkStore(lesson.name).current.value;
  const [isRenaming, setRenaming] = useState(false);
  const request = student ? { lessonName: lesson.name, student } : undefined;
  const { value, isPending, errorMessage } = useRpc("homework.get_student_seed", request);
  const isFormOpen = !student || isRenaming || Boolean(errorMessage);

  // Submitting the form removes the focused element.
  const body = useRef<HTMLDivElement>(null);
  const hasOpenedForm = useRef(false);
  useLayoutEffect(() => {
    if (hasOpenedForm.current && !isFormOpen) body.current?.focus({ preventScroll: true });
    hasOpenedForm.current = isFormOpen;
  }, [isFormOpen]);

  return (
    <div ref={body} class="lesson-body assignment" tabIndex={-1} aria-busy={isPending}>
      <ErrorMessage>{errorMessage}</ErrorMessage>
      {isFormOpen ? (
        <StudentForm lesson={lesson} onClose={() => setRenaming(false)} />
      ) : (
        <>
          <p class="help">
            The sample of <bdi class="assignment-student">{student}</bdi>.{" "}
            <button type="button" class="link" onClick={() => setRenaming(true)}>
              Change name
            </button>
          </p>
          {value && !isPending && <Questions lesson={lesson} seed={value.seed} />}
          <HandIn lesson={lesson} />
        </>
      )}
    </div>
  );
}

function Questions({ lesson, seed }: { lesson: LessonOutline; seed: number }) {
  const { name, steps } = lesson;
  const number = Math.min(Math.max(Math.floor(setting.step.value), 1), steps.length);
  const openStep = (next: number) => applyPreset(getQuestionPreset(lesson, next, seed));
  // "Next question" is under the question, so the next one would open scrolled to its end.
  const nav = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    nav.current?.scrollIntoView({ block: "nearest" });
  }, [number]);
  return (
    <>
      <nav ref={nav} class="assignment-steps" aria-label="Questions">
        {steps.map(({ id }, index) => {
          const hasAnswer = isAnswered(getAnswer(name, id));
          return (
            <button
              key={id}
              type="button"
              class={hasAnswer ? "answered" : undefined}
              aria-label={`Question ${index + 1}${hasAnswer ? ", answered" : ""}`}
              aria-current={index + 1 === number ? "step" : undefined}
              onClick={() => openStep(index + 1)}
            >
              {index + 1}
            </button>
          );
        })}
      </nav>
      <h3 class="row space-between">
        Question {number}{" "}
        <span class="help">{formatPlural(steps[number - 1].points, "point")}</span>
      </h3>
      <Question
        key={[number, seed, lessonAttemptCount.value].join()}
        lesson={lesson}
        number={number}
        seed={seed}
      />
      {number < steps.length && (
        <div class="row lesson-actions">
          <button type="button" class="primary" onClick={() => openStep(number + 1)}>
            Next question
          </button>
        </div>
      )}
    </>
  );
}
