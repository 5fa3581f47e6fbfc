/** The code of an exercise step, edited here or, beside the map, in the Exercises panel. */

import { batch } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { ErrorMessage } from "../../../components/common/ErrorMessage";
import { useRpc } from "../../../components/common/useRpc";
import { ExerciseForm } from "../../../components/exercise/ExerciseForm";
import { assignedCode } from "../../../state/assignedCode";
import { showPanel } from "../../../state/panes";
import { getPracticeCode } from "../../../state/savedCode";
import { setting, updateSettings } from "../../../state/settings";

interface Props {
  exerciseId: string;
  code: string | undefined;
  onChange(code: string): void;
  onPass(): void;
}

export function ExerciseAnswer(props: Props) {
  const { exerciseId, code, onChange, onPass } = props;
  const { value: course, errorMessage } = useRpc("exercises.get_course", {});
  useLayoutEffect(() => {
    assignedCode.value = props;
    return () => {
      assignedCode.value = undefined;
    };
  }, [props]);

  if (!course) return <ErrorMessage>{errorMessage}</ErrorMessage>;
  const exercise = course.exercises.find(({ id }) => id === exerciseId);
  if (!exercise) return <ErrorMessage>There is no exercise “{exerciseId}”.</ErrorMessage>;
  const isInPanel = setting.panel.value === "exercises" && setting.exercise.value === exerciseId;
  const practiceCode = getPracticeCode(exerciseId);
  const isUnedited = (source = exercise.starter) => source === exercise.starter;
  const openPanel = () =>
    batch(() => {
      updateSettings({ exercise: exerciseId });
      showPanel("exercises");
    });
  return (
    <>
      <button type="button" onClick={openPanel}>
        Write it beside the map
      </button>
      {practiceCode && !isUnedited(practiceCode) && isUnedited(code) && (
        <button type="button" onClick={() => onChange(practiceCode)}>
          Use my code from Exercises
        </button>
      )}
      {isInPanel ? (
        <p class="note">What you write in the Exercises panel is saved as your answer.</p>
      ) : (
        <ExerciseForm
          key={exerciseId}
          exercise={exercise}
          code={code}
          onChange={onChange}
          onResult={({ verdict }) => verdict.isPassed && onPass()}
        />
      )}
    </>
  );
}
