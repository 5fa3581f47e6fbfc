/** Predictions for a second file, by the model on screen or by an opened model file. */

import { computed } from "@preact/signals";
import { useEffect, useMemo, useState } from "preact/hooks";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { describeRound, formatError, getDisplayedRun } from "../../components/report/report";
import { MODEL_EXTENSION, SaveModelButton } from "../../components/report/SaveModelButton";
import { BUNDLED_TABLES, selectBundledTable } from "../../components/tables/bundled";
import { FileButton } from "../../components/tables/FileButton";
import { callEngine } from "../../rpc/client";
import { fileDropHandler, readBlobBytes } from "../../state/fileInput";
import { round, runSubscription } from "../../state/lab";
import { playing } from "../../state/playback";
import { predictionInput, setPredictionInput } from "../../state/predictionInput";
import { settings } from "../../state/settings";
import { formatPlural } from "../../utils/format";
import { isApplicable } from "../../utils/schema";
import { OpenedModelView, openedModel, openModelFile, setModelInput } from "./OpenedModel";
import { PredictionInput, type Predictor } from "./PredictionInput";
import "./predict.css";

const usesTable = computed(() => isApplicable("target", settings.value));

export function Predict() {
  const [errorMessage, setErrorMessage] = useState<string>();
  const [isReading, setIsReading] = useState(false);
  const model = openedModel.value;

  function readFile(file: File, use: (name: string, bytes: Uint8Array) => unknown): void {
    setErrorMessage(undefined);
    setIsReading(true);
    readBlobBytes(file)
      .then((bytes) => use(file.name, bytes))
      .catch((error: Error) => setErrorMessage(error.message))
      .finally(() => setIsReading(false));
  }
  const selectModel = (file: File) => readFile(file, openModelFile);
  function selectFile(file: File): void {
    const setInput = openedModel.peek() ? setModelInput : setPredictionInput;
    if (file.name.endsWith(MODEL_EXTENSION)) selectModel(file);
    else readFile(file, (name, bytes) => setInput({ name, bytes, options: {} }));
  }

  const acceptsFiles = Boolean(model) || usesTable.value;
  useEffect(() => {
    if (!acceptsFiles) return; // a dropped file then opens as the training table
    fileDropHandler.value = selectFile;
    return () => {
      fileDropHandler.value = undefined;
    };
  }, [acceptsFiles]);

  return (
    <>
      <div class="predict-actions" aria-busy={isReading}>
        {!model && <SaveModelButton />}
        <FileButton label="Open a model file" kind="model" onFile={selectModel} />
        {isReading && <progress aria-label="Reading the file" />}
      </div>
      <ErrorMessage>{errorMessage}</ErrorMessage>
      {model ? (
        <OpenedModelView model={model} onSelect={selectFile} />
      ) : usesTable.value ? (
        <DisplayedModelView onSelect={selectFile} />
      ) : (
        <TablePrompt />
      )}
    </>
  );
}

function DisplayedModelView({ onSelect }: { onSelect(file: File): void }) {
  const { request, header } = getDisplayedRun();
  const roundIndex = runSubscription.isSettled.value && !playing.value ? round.value : undefined;
  const predictor = useMemo((): Predictor | undefined => {
    if (roundIndex === undefined) return undefined;
    return {
      source: `at ${describeRound(roundIndex)}`,
      formatScore: (error) => `${header.classes.length ? "error" : "MSE"} is ${formatError(error)}`,
      predict: ({ bytes, options: { sheet } }, options) =>
        callEngine(
          "predict.predict_file",
          { settings: request, round: roundIndex, sheet, attachment: bytes },
          options,
        ),
    };
  }, [request, roundIndex]);
  return (
    <>
      <p>
        Predict <b>{header.target.label}</b> for new rows. The file needs the{" "}
        {formatPlural(header.features.length, "feature")} under the same names, in any order.
      </p>
      <PredictionInput
        file={predictionInput.value}
        onChange={setPredictionInput}
        {...{ predictor, onSelect }}
      />
    </>
  );
}

function TablePrompt() {
  return (
    <div class="report-prompt">
      <h3>To predict a file, open a model file or fit a table</h3>
      <p class="muted">Choose a table here, or open your own under Settings.</p>
      {BUNDLED_TABLES.map(({ value, label }) => (
        <button key={value} type="button" onClick={() => selectBundledTable(value)}>
          {label}
        </button>
      ))}
    </div>
  );
}
