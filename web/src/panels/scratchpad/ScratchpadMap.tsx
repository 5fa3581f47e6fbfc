/** The model that the code showed, until the lab's data or model changes. */

import type { Surface } from "../../canvas/axes";
import { useExportSource } from "../../components/common/export-source";
import { getRunExport } from "../../components/curves/run-export";
import { formatScore, getDatasetName, getMetricName } from "../../components/describe";
import { MapStage, TestPointsChoice } from "../../components/map/MapStage";
import { drawModelMap, ModelMap } from "../../components/model-map/ModelMap";
import type { ShownModel } from "../../generated/rpc";
import type { Run } from "../../rpc/run";
import { run } from "../../state/lab";
import { shownModel } from "./state";

export function ScratchpadMap() {
  const model = shownModel.value;
  if (!model || JSON.stringify(model.base.request) !== JSON.stringify(run.value?.request)) {
    return <MapStage />;
  }
  return <ShownModelMap {...model} />;
}

function ShownModelMap({ base, frame, trainError, testError }: ShownModel & { base: Run }) {
  const { features, axisFeatures } = base.header;
  const scores = Object.entries({ Training: trainError, Test: testError }).flatMap(
    ([sample, error]) =>
      error === null
        ? []
        : `${sample} ${getMetricName(base, "error")} ${formatScore(base, "error", error)}.`,
  );
  const title = `Your model on ${getDatasetName(base)}`;
  useExportSource(() => {
    const content = getRunExport();
    const drawFunctions = [(surface: Surface) => drawModelMap(surface, base, frame)];
    return content && { ...content, map: { ...content.map, title, notes: scores, drawFunctions } };
  });
  const hideModel = () => {
    shownModel.value = undefined;
  };
  return (
    <>
      <div class="stage-header">
        <h2>
          Your model<span class="muted"> on {getDatasetName(base)}</span>
        </h2>
        <TestPointsChoice />
      </div>
      <div class="stage-header space-between">
        <span role="status">{scores.join(" ")}</span>
        <button type="button" class="link" onClick={hideModel}>
          Lab's model
        </button>
      </div>
      {features.length > axisFeatures.length && (
        <p class="help">The other features are held at the median or the most frequent category.</p>
      )}
      <div class="map-row">
        <ModelMap base={base} frame={frame} title={title} />
      </div>
    </>
  );
}
