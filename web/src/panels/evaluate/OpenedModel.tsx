/** A model from a file: what it is, and its predictions. It needs no training table. */

import { batch, computed, effect, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import type { ModelDescription } from "../../generated/rpc";
import { callEngine } from "../../rpc/client";
import { showNotice } from "../../state/notices";
import { createStoredInput } from "../../state/predictionInput";
import { formatNumber, formatPercent, formatPlural } from "../../utils/format";
import { PredictionInput, type Predictor } from "./PredictionInput";

interface OpenedModel {
  name: string;
  bytes: Uint8Array;
  description: ModelDescription;
}

const MAX_LISTED_NAMES = 30;

// The keys have a space, so that neither is a data set's name or a table's key.
const modelFile = createStoredInput(() => "model file");
const modelInput = createStoredInput(() => "model input");
const describedModel = signal<OpenedModel | undefined>(undefined);

export const openedModel = computed(() => {
  const model = describedModel.value;
  return model?.bytes === modelFile.currentFile.value?.bytes ? model : undefined;
});
export const setModelInput = modelInput.setFile;

async function describeModel(name: string, bytes: Uint8Array): Promise<OpenedModel> {
  const description = await callEngine("predict.describe_model", { attachment: bytes });
  return { name, bytes, description };
}

/** Rejects with the cause if the file is refused. The model that was open then stays open. */
export async function openModelFile(name: string, bytes: Uint8Array): Promise<void> {
  const model = await describeModel(name, bytes);
  batch(() => {
    describedModel.value = model;
    modelFile.setFile({ name, bytes, options: {} });
  });
}

function closeModel(): void {
  describedModel.value = undefined;
  modelFile.setFile(undefined);
  modelInput.setFile(undefined);
}

modelFile.followStorage();
modelInput.followStorage();
// After a reload, only the file's bytes are restored.
effect(() => {
  const file = modelFile.currentFile.value;
  if (!file || openedModel.peek()) return;
  describeModel(file.name, file.bytes).then(
    (model) => {
      if (!openedModel.peek()) describedModel.value = model;
    },
    (error: Error) => showNotice(`${file.name} could not be opened again. ${error.message}`),
  );
});

function createPredictor({ name, bytes, description }: OpenedModel): Predictor {
  return {
    source: `with ${name}`,
    formatScore: (error) =>
      description.classes.length
        ? `error is ${formatPercent(error)}`
        : `MSE is ${formatNumber(error)}`,
    predict(file, options) {
      const attachment = new Uint8Array(bytes.length + file.bytes.length);
      attachment.set(bytes);
      attachment.set(file.bytes, bytes.length);
      const request = { attachment, modelSize: bytes.length, sheet: file.options.sheet };
      return callEngine("predict.predict_with_model", request, options);
    },
  };
}

function formatNames(names: string[]): string {
  const hiddenCount = names.length - MAX_LISTED_NAMES;
  const listed = names.slice(0, MAX_LISTED_NAMES).join(", ");
  return hiddenCount > 0 ? `${listed} and ${hiddenCount} more` : listed;
}

interface Props {
  model: OpenedModel;
  onSelect(file: File): void;
}

export function OpenedModelView({ model, onSelect }: Props) {
  const predictor = useMemo(() => createPredictor(model), [model]);
  const { method, roundCount, target, classes, features, featureCount, trainingSummary } =
    model.description;
  return (
    <>
      <section class="predict-model" aria-label="The opened model">
        <header>
          <h3>{model.name}</h3>
          <button type="button" class="link" onClick={closeModel}>
            Close the model
          </button>
        </header>
        <dl>
          <dt>Method</dt>
          <dd>{roundCount > 1 ? `${method}, ${formatPlural(roundCount, "round")}` : method}</dd>
          <dt>Predicts</dt>
          <dd>{classes.length ? `${target}: ${formatNames(classes)}` : target}</dd>
          <dt>From</dt>
          <dd>{formatNames(features) || `${formatPlural(featureCount, "column")}, by position`}</dd>
        </dl>
        <p class="muted">{trainingSummary} The map still shows the lab's own model.</p>
      </section>
      <PredictionInput
        file={modelInput.currentFile.value}
        onChange={setModelInput}
        {...{ predictor, onSelect }}
      />
    </>
  );
}
