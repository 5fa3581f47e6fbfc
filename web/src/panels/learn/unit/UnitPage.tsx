/** The three-week unit: each week's reading, lessons, exercises and assignment. */

import "./unit.css";
import { formatLink } from "../../../state/link";
import { updateSettings } from "../../../state/settings";
import { getOptionLabel, type PartialSettings } from "../../../utils/schema";
import { library, startLesson } from "../lessons/library";
import { WEEKS, type Week } from "./weeks";

export function UnitPage() {
  return (
    <div class="stack" aria-busy={!library.value}>
      <p>Each week, read, try the lessons, write the code, then hand in the assignment.</p>
      {library.value ? (
        WEEKS.map((week) => <WeekPlan key={week.assignment} week={week} />)
      ) : (
        <p class="note">The plan appears once Python has started.</p>
      )}
    </div>
  );
}

const findLesson = (name: string) => library.value?.outlines.find((lesson) => lesson.name === name);

function WeekPlan({ week }: { week: Week }) {
  return (
    <section class="unit-week">
      <h3>{findLesson(week.assignment)?.title}</h3>
      <p>{week.objective}</p>
      <dl>
        <dt>Guide</dt>
        <dd>
          {week.chapters.map((guide) => (
            <PlanLink key={guide} label={getOptionLabel("guide", guide)} settings={{ guide }} />
          ))}
        </dd>
        <dt>Lessons</dt>
        <dd>
          {week.lessons.map((name) => (
            <LessonLink key={name} name={name} />
          ))}
        </dd>
        <dt>Exercises</dt>
        <dd>
          {Object.entries(week.exercises).map(([exercise, title]) => (
            <PlanLink key={exercise} label={title} settings={{ panel: "exercises", exercise }} />
          ))}
        </dd>
        <dt>Hand in</dt>
        <dd>
          <LessonLink name={week.assignment} label="The assignment" />
        </dd>
      </dl>
    </section>
  );
}

function LessonLink({ name, label }: { name: string; label?: string }) {
  const lesson = findLesson(name);
  if (!lesson) return null;
  const onOpen = () => startLesson(lesson);
  return <PlanLink label={label ?? lesson.title} settings={{ lesson: name }} onOpen={onOpen} />;
}

/** A plain click keeps the user's work, which following the address would replace. */
function PlanLink(props: { label: string; settings: PartialSettings; onOpen?(): void }) {
  const { label, settings, onOpen = () => updateSettings(settings) } = props;
  return (
    <a
      href={formatLink(settings)}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        onOpen();
      }}
    >
      {label}
    </a>
  );
}
