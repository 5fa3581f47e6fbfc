/** Every lesson, with the student's progress. */

import "./list.css";
import type { LessonOutline } from "../../../generated/rpc";
import { formatLink } from "../../../state/link";
import { setting, updateSettings } from "../../../state/settings";
import { listedLessons, startLesson } from "./library";
import { clearProgress, countPassedSteps } from "./progress";
import { TeacherActions } from "./TeacherActions";

export function LessonList() {
  const outlines = listedLessons.value;
  const completedLessons = outlines?.filter(
    (lesson) => countPassedSteps(lesson) === lesson.steps.length,
  );
  return (
    <div class="stack" aria-busy={!outlines}>
      <p>
        Predict what will happen, try it, and let the lab check. New to trees?{" "}
        <button type="button" class="link" onClick={() => updateSettings({ guide: "fragile" })}>
          Start with the guide
        </button>{" "}
        or follow the{" "}
        <button type="button" class="link" onClick={() => updateSettings({ guide: "unit" })}>
          three-week unit
        </button>
      </p>
      {!outlines && <p class="note">The lessons appear once Python has started.</p>}
      <ol class="lesson-list">
        {outlines?.map((lesson, i) => (
          <LessonListItem key={lesson.name} lesson={lesson} number={i + 1} />
        ))}
      </ol>
      {outlines && (
        <div class="row space-between">
          <p class="help">
            {completedLessons?.length} of {outlines.length} complete. Progress stays in this
            browser.
          </p>
          {outlines.some(countPassedSteps) && (
            <button
              type="button"
              class="link"
              onClick={() => confirm("Forget which lessons you have done?") && clearProgress()}
            >
              Forget my progress
            </button>
          )}
        </div>
      )}
      <TeacherActions />
    </div>
  );
}

function LessonListItem({ lesson, number }: { lesson: LessonOutline; number: number }) {
  const [passedCount, stepCount] = [countPassedSteps(lesson), lesson.steps.length];
  return (
    <li class={passedCount === stepCount ? "complete" : undefined}>
      <a
        href={formatLink({
          lesson: lesson.name,
          source: lesson.name === setting.lesson.value ? setting.source.value : undefined,
        })}
        onClick={(event) => {
          if (event.ctrlKey || event.metaKey || event.shiftKey) return;
          event.preventDefault();
          startLesson(lesson);
        }}
      >
        <span class="lesson-number">{number}</span>
        <b>{lesson.title}</b>
        <span class="lesson-progress">
          {passedCount === stepCount
            ? "Complete"
            : passedCount > 0 && `${passedCount} of ${stepCount}`}
        </span>
        <span class="help">{lesson.summary}</span>
      </a>
    </li>
  );
}
