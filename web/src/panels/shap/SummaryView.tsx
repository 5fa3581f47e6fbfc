/** The SHAP values of many rows, drawn as they arrive. */

import { formatRound } from "../../components/describe";
import { DotChart } from "../../components/inspection/DotChart";
import { InspectionBody } from "../../components/inspection/InspectionBody";
import { usePickedRing, usePickTool } from "../../components/inspection/mapOverlays";
import {
  InspectionStatus,
  useStoppableInspection,
} from "../../components/inspection/StoppableInspection";
import { FeatureSelect } from "../../components/tables/FeatureSelect";
import type { ShapSummary } from "../../generated/rpc";
import { round, run } from "../../state/lab";
import { selectedPoint } from "../../state/selection";
import { setting, updateSettings } from "../../state/settings";
import { formatCount, formatNumber, formatPlural } from "../../utils/format";
import { drawBeeswarm, MAX_SWARM_COUNT } from "./beeswarm";
import { ClassSelect, RemedyButton } from "./controls";
import { drawDependence } from "./dependence";

export function SummaryView() {
  const args = { round: round.value, classNumber: setting.shapclass.value };
  const state = useStoppableInspection("shap.summarize_rows", args);
  usePickTool();
  usePickedRing();

  const { value: summary, isStopped } = state;
  const isPartial = summary && summary.ids.length < summary.sampleSize;
  return (
    <>
      <InspectionStatus state={state}>
        <p class="muted" data-figure="shap-rows">
          {summary ? describeSample(summary) : isStopped && "Stopped"}
        </p>
        {state.isPending && isPartial && (
          <progress aria-label="Rows explained" value={summary.ids.length / summary.sampleSize} />
        )}
      </InspectionStatus>
      <InspectionBody state={state} remedy={<RemedyButton />}>
        {(value) => (
          <>
            <ClassSelect classIndex={value.classIndex} />
            {setting.shap.value === "all" ? <Beeswarm {...value} /> : <Dependence {...value} />}
            {setting.point.value && (
              <button
                type="button"
                class="link shap-link"
                onClick={() => updateSettings({ shap: "row" })}
              >
                Show the picked row's waterfall
              </button>
            )}
          </>
        )}
      </InspectionBody>
    </>
  );
}

function describeSample(summary: ShapSummary): string {
  if (!run.value) return "";
  const [count, total] = [summary.ids.length, run.value.header.trainRowCount];
  const prefix = count < total ? `${formatCount(count)} of` : "All";
  return `${prefix} ${formatPlural(total, "training row")}, ${formatRound(run.value, summary.round)}`;
}

function getPickedIndex({ ids }: ShapSummary): number {
  const point = selectedPoint.value;
  return point?.kind === "train" ? ids.indexOf(point.id) : -1;
}

function Beeswarm(summary: ShapSummary) {
  const pickedIndex = getPickedIndex(summary);
  const features = summary.features.slice(0, MAX_SWARM_COUNT);
  const ranking = features.map((each) => `${each.name} ${formatNumber(each.meanMagnitude)}`);
  const featureCount = run.value?.header.features.length ?? 0;
  return (
    <>
      <div class="shap-beeswarm" style={{ "--swarm-count": features.length }}>
        <DotChart
          class="shap-chart"
          label={`Beeswarm of SHAP values, in ${summary.unit}. Mean sizes: ${ranking.join(", ")}.`}
          draw={(surface) => drawBeeswarm(surface, summary, pickedIndex)}
        />
      </div>
      <p class="help">
        Each row has one dot for each feature. Press a dot to pick its row.
        {featureCount > features.length &&
          ` These are the ${features.length} of ${formatCount(featureCount)} features with the largest values.`}{" "}
        SHAP values describe the model, and do not show cause and effect.
      </p>
    </>
  );
}

function Dependence(summary: ShapSummary) {
  const { features, unit } = summary;
  const pickedIndex = getPickedIndex(summary);
  const feature =
    features.find(({ index }) => index + 1 === setting.shapfeature.value) ?? features[0];
  return (
    <>
      <FeatureSelect
        label="Feature"
        features={features.map(({ name }) => name)}
        value={features.indexOf(feature) + 1}
        onChange={(rank) => updateSettings({ shapfeature: features[rank - 1].index + 1 })}
      />
      <DotChart
        class="shap-chart shap-dependence"
        label={`The SHAP value of ${feature.name}, in ${unit}, against its value in each row.`}
        draw={(surface) => drawDependence(surface, summary, feature, pickedIndex)}
      />
      <p class="help">
        Each dot is a row: press it to pick the row.
        {features.length > 1 &&
          ` Rows with the same ${feature.name} get different SHAP values where it interacts with other features.`}
      </p>
    </>
  );
}
