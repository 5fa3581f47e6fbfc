/** A lesson's step of any kind but "predict". Unlike in an assignment, the sample is free. */

import type { ComponentChildren } from "preact";
import type { LessonOutline } from "../../../generated/rpc";
import { SCHEMA } from "../../../generated/schema";
import { explicitSettings } from "../../../state/settings";
import { passStep } from "../lessons/library";
import { isPassed } from "../lessons/progress";
import { Question } from "./Question";

interface Props {
  lesson: LessonOutline;
  number: number;
  /** The navigation buttons, shown once the step is passed. */
  children: ComponentChildren;
}

export function LessonQuestion({ lesson, number, children }: Props) {
  const { start } = lesson.steps[number - 1];
  const seed = explicitSettings.value.seed ?? start.seed ?? Number(SCHEMA.seed.default);
  return (
    <div class="lesson-body">
      <Question
        lesson={lesson}
        number={number}
        seed={seed}
        onPass={() => passStep(lesson.name, number)}
      />
      {isPassed(lesson.name, number) && <div class="row lesson-actions">{children}</div>}
    </div>
  );
}
