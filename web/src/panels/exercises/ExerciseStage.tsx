/** The map that the student's code draws, beside the reference's, round by round. */

import "./exercises.css";
import { useEffect, useState } from "preact/hooks";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { useExportSource } from "../../components/common/export-source";
import { getDatasetName } from "../../components/describe";
import { isDataShared } from "../../components/editor/TableConsent";
import { MapStage, TestPointsChoice } from "../../components/map/MapStage";
import { ModelMap } from "../../components/model-map/ModelMap";
import type { ExerciseRound } from "../../generated/rpc";
import { callEngine } from "../../rpc/client";
import type { Run } from "../../rpc/run";
import { run } from "../../state/lab";
import { isCompact } from "../../state/layout";
import { updateSettings } from "../../state/settings";
import { formatError } from "./chart";
import { getExerciseExport } from "./export";
import { RoundCharts } from "./RoundCharts";
import { RoundPlayback } from "./RoundPlayback";
import { getRunKey, reference, shownRound, studentRun, useCourse } from "./state";

export function ExerciseStage() {
  const errorMessage = useReferenceRun();
  useExportSource(getExerciseExport);
  if (errorMessage) return <ErrorMessage>{errorMessage}</ErrorMessage>;
  if (!reference.value) return <MapStage />;
  const { base, description, roundName, run: referenceRun } = reference.value;
  if (!referenceRun) {
    return (
      <>
        <p class="exercises-obstacle">
          {description} Run still checks your code.{" "}
          <button
            type="button"
            onClick={() => updateSettings({ task: "classification", data: "moons" })}
          >
            Use the moons data
          </button>
        </p>
        <MapStage />
      </>
    );
  }
  const index = shownRound.value - 1;
  return (
    <div class="exercises-stage">
      {!isCompact.value && (
        <>
          <div class="stage-header">
            <h2>
              Your code
              <span class="muted">
                {" "}
                on {getDatasetName(base)}, {roundName.toLowerCase()} {index + 1}
              </span>
            </h2>
            <TestPointsChoice />
          </div>
          <p class="help">{description}</p>
        </>
      )}
      <div class="exercises-maps">
        <RoundMap title="Yours" base={base} round={studentRun.value?.rounds[index]} />
        <RoundMap title="Reference" base={base} round={referenceRun.rounds[index]} />
      </div>
      <RoundPlayback roundName={roundName} />
      {!isCompact.value && <RoundCharts />}
    </div>
  );
}

/** Keeps `reference` up to date with the open exercise and the lab's data. Returns any error. */
function useReferenceRun(): string | undefined {
  const [exerciseId, base] = [useCourse().exercise?.id, run.value];
  const [errorMessage, setErrorMessage] = useState<string>();
  useEffect(() => {
    if (!exerciseId || !base) return;
    const controller = new AbortController();
    const request = { exerciseId, settings: base.request };
    callEngine("exercises.fit_reference", request, { signal: controller.signal }).then(
      (reply) => {
        reference.value = { ...reply, base };
        setErrorMessage(undefined);
      },
      (error: Error) => setErrorMessage(error.message),
    );
    return () => controller.abort();
  }, [exerciseId && getRunKey(exerciseId, base)]);
  return errorMessage;
}

function RoundMap({ title, base, round }: { title: string; base: Run; round?: ExerciseRound }) {
  const testError = round?.testError ?? undefined;
  const score =
    testError !== undefined && reference.value && formatError(reference.value, testError);
  return (
    <figure>
      <figcaption>
        <b>{title}</b> {score && <span class="muted">test {score}</span>}
      </figcaption>
      {round ? (
        <ModelMap base={base} frame={round.frame} title={`${title}, round ${shownRound.value}`} />
      ) : (
        <p class="exercises-placeholder">{describeMissingMap(base)}</p>
      )}
    </figure>
  );
}

function describeMissingMap(base: Run): string {
  if (studentRun.value) return `Your code did not get this far. ${studentRun.value.errorMessage}`;
  return isDataShared(base)
    ? "Press Run, and your code draws this map."
    : "To draw this map, tick “Let this code read my table” and press Run.";
}
