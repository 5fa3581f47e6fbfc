/** Saves the student's answers as one file, or sends that file to the host page. */

import { useState } from "preact/hooks";
import { downloadFile } from "../../../components/common/download";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import type { LessonOutline } from "../../../generated/rpc";
import { callEngine } from "../../../rpc/client";
import { lessonResult, submissionCollector } from "../../../state/hostReports";
import { library } from "../lessons/library";
import { getAnswer, getWorkStore, isAnswered } from "./answers";

export function HandIn({ lesson }: { lesson: LessonOutline }) {
  const work = getWorkStore(lesson.name).current.value;
  const collector = submissionCollector.value;
  const [delivery, setDelivery] = useState<{ work: object; message: string }>();
  const [errorMessage, setErrorMessage] = useState("");
  const steps = lesson.steps.map(({ id, points }) => ({
    id,
    points,
    done: isAnswered(getAnswer(lesson.name, id)),
  }));
  const answeredCount = steps.filter((step) => step.done).length;
  const fileName = `${lesson.name}-${work.student.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;

  function handIn(deliver: (text: string) => void, message: string) {
    const request = { siteLessons: library.peek()?.siteLessons ?? [], lessonName: lesson.name };
    setErrorMessage("");
    callEngine("homework.write_submission", { ...request, ...work }).then(
      ({ text }) => {
        deliver(text);
        setDelivery({ work, message });
        lessonResult.value = { lesson: lesson.name, isAssignment: true, steps };
      },
      (error: Error) => setErrorMessage(error.message),
    );
  }
  const saveFile = () =>
    handIn(
      (text) => downloadFile(fileName, text, "application/json"),
      `Saved as ${fileName}. Upload it where your course collects work.`,
    );

  return (
    <div class="stack assignment-hand-in">
      <div class="row space-between">
        <span>
          {answeredCount} of {steps.length} answered
        </span>
        <button
          type="button"
          class={answeredCount === steps.length && !collector ? "primary" : undefined}
          onClick={saveFile}
        >
          Save file to hand in
        </button>
      </div>
      {collector && (
        <button
          type="button"
          onClick={() =>
            handIn((text) => collector.send(fileName, text), `Sent to ${collector.origin}.`)
          }
        >
          Send name and answers to {collector.origin}
        </button>
      )}
      <ErrorMessage>{errorMessage}</ErrorMessage>
      <p class="help" role="status">
        {delivery &&
          (delivery.work === work ? delivery.message : "You have changes to hand in again.")}
      </p>
    </div>
  );
}
