/** Asks for the name or number from which the student's sample is seeded. */

import { useState } from "preact/hooks";
import type { LessonOutline } from "../../../generated/rpc";
import { formatPlural } from "../../../utils/format";
import { getWorkStore, updateWork } from "./answers";

const MAX_STUDENT_LENGTH = 100; // mirrors lessons/submission.py

export function StudentForm({ lesson, onClose }: { lesson: LessonOutline; onClose(): void }) {
  const { student, answers } = getWorkStore(lesson.name).current.value;
  const [typedName, setTypedName] = useState(student);
  const totalPoints = lesson.steps.reduce((sum, step) => sum + step.points, 0);
  function clearWork() {
    if (!confirm("Remove the name and all answers to this assignment from this browser?")) return;
    updateWork(lesson.name, { student: "", answers: {} });
    setTypedName("");
  }
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        updateWork(lesson.name, { student: typedName.trim() });
        onClose();
      }}
    >
      <p class="lesson-text">{lesson.summary}</p>
      <p class="help">
        {formatPlural(lesson.steps.length, "question")}, {formatPlural(totalPoints, "point")}. Your
        answers are saved in this browser until you hand them in as a file.
      </p>
      <label class="assignment-name">
        Your name or student number
        <input
          type="text"
          required
          maxLength={MAX_STUDENT_LENGTH}
          value={typedName}
          onInput={({ currentTarget }) => setTypedName(currentTarget.value)}
        />
      </label>
      {Object.keys(answers).length ? (
        <p class="note">
          Another name gives another sample. Your answers are kept, so check each one again.{" "}
          <button type="button" class="link" onClick={clearWork}>
            Clear the name and answers
          </button>
        </p>
      ) : (
        <p class="help">It selects your own sample of the data, so your numbers are your own.</p>
      )}
      <div class="row lesson-actions">
        <button type="submit" class="primary">
          {student ? "Continue" : "Start"}
        </button>
      </div>
    </form>
  );
}
