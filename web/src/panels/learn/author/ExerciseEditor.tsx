/** Selects the exercise of a step. */

import { useRpc } from "../../../components/common/useRpc";
import type { EditorProps } from "./AnswerEditors";

export function ExerciseEditor({ step, onChange }: EditorProps) {
  const { value: course, isPending } = useRpc("exercises.get_course", {});
  const exercises = course?.exercises ?? [];
  return (
    <label class="author-field">
      Exercise
      <select
        aria-busy={isPending}
        value={exercises.find(({ id }) => id === step.exercise)?.id ?? ""}
        onChange={({ currentTarget }) => onChange({ exercise: currentTarget.value })}
      >
        <option value="" disabled>
          Choose an exercise…
        </option>
        {exercises.map(({ id, title }) => (
          <option key={id} value={id}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}
