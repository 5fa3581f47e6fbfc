/** The course: the list of exercises with the user's progress, and the open exercise. */

import "./exercises.css";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { IconButton } from "../../components/common/IconButton";
import { isDataShared, TableConsent } from "../../components/editor/TableConsent";
import { ExerciseForm } from "../../components/exercise/ExerciseForm";
import type { ExerciseResult, ExerciseText } from "../../generated/rpc";
import { assignedCode } from "../../state/assignedCode";
import { run } from "../../state/lab";
import { isCompact } from "../../state/layout";
import { getPracticeCode, savePracticeCode } from "../../state/savedCode";
import { updateSettings } from "../../state/settings";
import { hasPassed, recordPass } from "./progress";
import { RoundCharts } from "./RoundCharts";
import { attempt, getRunKey, reference, selectRound, studentRun, useCourse } from "./state";

export function ExercisesPanel() {
  const { exercises, exercise, errorMessage } = useCourse();
  if (errorMessage) return <ErrorMessage>{errorMessage}</ErrorMessage>;
  if (!exercise) return <p aria-busy="true">Loading the exercises…</p>;
  const base = run.value;
  const assigned = assignedCode.value?.exerciseId === exercise.id ? assignedCode.value : undefined;

  const showResult = (result: ExerciseResult) => {
    attempt.value = { ...result, key: getRunKey(exercise.id, base) };
    selectRound(Number.POSITIVE_INFINITY);
    if (result.verdict.isPassed) assigned ? assigned.onPass?.() : recordPass(exercise.id);
  };
  return (
    <div class="exercises">
      <CourseNav exercises={exercises} openId={exercise.id} />
      {assigned && <p class="note">This code is an answer to the open assignment.</p>}
      <TableConsent base={base} />
      <ExerciseForm
        key={`${exercise.id} ${Boolean(assigned)}`}
        exercise={exercise}
        code={assigned ? assigned.code : getPracticeCode(exercise.id)}
        settings={base && isDataShared(base) ? base.request : undefined}
        hasSolution={!assigned}
        onChange={assigned?.onChange ?? ((code) => savePracticeCode(exercise.id, code))}
        onStart={() => {
          attempt.value = undefined;
        }}
        onResult={showResult}
      >
        <Divergence />
      </ExerciseForm>
      {isCompact.value && <RoundCharts />}
    </div>
  );
}

function CourseNav({ exercises, openId }: { exercises: ExerciseText[]; openId: string }) {
  const index = exercises.findIndex(({ id }) => id === openId);
  const passedCount = exercises.filter(({ id }) => hasPassed(id)).length;
  const openExercise = (i: number) => updateSettings({ exercise: exercises[i].id });
  return (
    <div class="exercises-nav">
      <select
        aria-label="Exercise"
        value={openId}
        onChange={({ currentTarget }) => openExercise(currentTarget.selectedIndex)}
      >
        {exercises.map(({ id, title }, i) => (
          <option key={id} value={id}>
            {i + 1}. {title} {hasPassed(id) && "✓"}
          </option>
        ))}
      </select>
      <IconButton
        icon="forward"
        label="Next exercise"
        disabled={index === exercises.length - 1}
        onClick={() => openExercise(index + 1)}
      />
      <span class="exercises-progress muted">
        <progress value={passedCount} max={exercises.length} aria-hidden="true" />
        {passedCount} of {exercises.length} passed
      </span>
    </div>
  );
}

/** Where the student's run first differs from the reference's. */
function Divergence() {
  if (!studentRun.value || !reference.value) return null;
  const { divergingRound: round, errorMessage, rounds } = studentRun.value;
  const isPassed = attempt.value?.verdict.isPassed;
  if (!rounds.length && !isPassed) return null; // the verdict gives the cause
  if (!round && !isPassed) return <p>The mistake does not affect the map on this data.</p>;
  if (!round) return <p>On this data, your run matches the reference throughout.</p>;
  const label = `${reference.value.roundName.toLowerCase()} ${round}`;
  return (
    <p>
      The two runs first part at {label}.{" "}
      <button type="button" class="link" onClick={() => selectRound(round)}>
        Go to {label}
      </button>{" "}
      {errorMessage
        ? `On this data, yours stopped early. ${errorMessage}`
        : isPassed && "Correct code can differ, by a tie, a random draw or a choice of its own."}
    </p>
  );
}
