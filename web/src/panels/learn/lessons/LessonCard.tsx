/** The open lesson: finds it, sets the lab up if its link has not, and shows the current step. */

import { useLayoutEffect } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import type { LessonOutline } from "../../../generated/rpc";
import { applyPreset, closeCard } from "../../../state/ownWork";
import {
  commitDocument,
  explicitSettings,
  labDocument,
  setting,
  updateSettings,
} from "../../../state/settings";
import { ALL_SETTINGS } from "../../../utils/schema";
import { BackToOwnWork, Card } from "../Card";
import { AssignmentBody } from "../homework/AssignmentBody";
import { LessonQuestion } from "../homework/LessonQuestion";
import { fetchLibrary, lessonAttemptCount, library, listedLessons, startLesson } from "./library";
import { countPassedSteps, getStepSettings } from "./progress";
import { StepBody } from "./StepBody";

export function LessonCard() {
  const name = setting.lesson.value;
  const outlines = library.value?.outlines;
  const lesson = outlines?.find((outline) => outline.name === name);
  // The teacher may have added this lesson since the page was loaded.
  useLayoutEffect(() => {
    if (outlines && !lesson) fetchLibrary();
  }, [name]);
  // A frame has no Learn button to reopen the lesson.
  const onClose = setting.embed.value ? undefined : closeCard;
  if (library.value?.sourceError)
    return (
      <Card title="Lesson" onClose={onClose}>
        <div class="lesson-body">
          <ErrorMessage>{library.value.sourceError}</ErrorMessage>
        </div>
      </Card>
    );
  if (lesson?.isAssignment)
    return (
      <Card title={lesson.title} onClose={onClose}>
        <AssignmentBody key={name} lesson={lesson} />
      </Card>
    );
  if (lesson) return <OpenLesson lesson={lesson} onClose={onClose} />;
  return (
    <Card title="Lesson" onClose={onClose}>
      <div class="lesson-body" aria-busy={!outlines}>
        {outlines ? (
          <p role="alert">
            This site has no lesson called “{name}”.{" "}
            <button type="button" class="link" onClick={() => updateSettings({ guide: "lessons" })}>
              See the lessons
            </button>
          </p>
        ) : (
          <p>The lesson begins once Python has started.</p>
        )}
      </div>
    </Card>
  );
}

function OpenLesson({ lesson, onClose }: { lesson: LessonOutline; onClose?(): void }) {
  const { name, title, steps } = lesson;
  const requestedStep = setting.step.value;
  const number = Math.min(Math.max(Math.floor(requestedStep), 1), steps.length);

  // `#lesson=xor` begins the lesson, and any other keys in that link adjust its set-up. A link that
  // was copied midway holds the student's own settings, and is left as it is.
  useLayoutEffect(() => {
    const linkSettings = explicitSettings.peek();
    const hasOnlyViewKeys = ALL_SETTINGS.every(
      ({ key, group }) => group === "view" || !(key in linkSettings),
    );
    if (requestedStep && !hasOnlyViewKeys) return;
    const { step, ...start } = getStepSettings(lesson, number);
    // Not an undo step: opening the link was one, and undoing to it would set the lesson up again.
    commitDocument({ ...labDocument.peek(), settings: { ...start, ...linkSettings, step } });
  }, [name, requestedStep]);

  const Body = steps[number - 1].kind === "predict" ? StepBody : LessonQuestion;
  const detail = steps.length > 1 ? `step ${number} of ${steps.length}` : undefined;
  return (
    <Card title={title} detail={detail} onClose={onClose}>
      {requestedStep > 0 && (
        <Body key={[name, number, lessonAttemptCount.value].join()} lesson={lesson} number={number}>
          {number < steps.length ? (
            <NextStep lesson={lesson} number={number + 1} />
          ) : (
            <LessonEndActions lesson={lesson} />
          )}
        </Body>
      )}
    </Card>
  );
}

function NextStep({ lesson, number }: { lesson: LessonOutline; number: number }) {
  const { start, hasSetup } = lesson.steps[number - 1];
  function openStep() {
    if (hasSetup) applyPreset({ ...start, lesson: lesson.name, step: number });
    else updateSettings({ step: number, alone: undefined });
    lessonAttemptCount.value++;
  }
  return (
    <button type="button" class="primary" onClick={openStep}>
      Next step
    </button>
  );
}

function LessonEndActions({ lesson }: { lesson: LessonOutline }) {
  const outlines = listedLessons.value ?? [];
  const isComplete = countPassedSteps(lesson) === lesson.steps.length;
  const next = setting.embed.value ? undefined : outlines[outlines.indexOf(lesson) + 1];
  const [label, target] = !isComplete
    ? ["Do the earlier steps", lesson]
    : next
      ? ["Next lesson", next]
      : ["Start again", lesson];
  return (
    <>
      {isComplete && <b class="lesson-verdict">Lesson complete</b>}
      <BackToOwnWork />
      <button type="button" class="primary" onClick={() => startLesson(target)}>
        {label}
      </button>
    </>
  );
}
