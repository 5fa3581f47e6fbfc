/** Two maps of the same data, over the curves that they share. */

import "./compare.css";
import { computed } from "@preact/signals";
import { useExportSource } from "../../components/common/export-source";
import { CurvesCanvas } from "../../components/curves/CurvesCanvas";
import { formatRound, formatScore, getMethodName, getMetricName } from "../../components/describe";
import { MapCanvas } from "../../components/map/MapCanvas";
import { MapStage, TestPointsChoice } from "../../components/map/MapStage";
import { Tools } from "../../components/map/Tools";
import { isSlice } from "../../rpc/run";
import { run } from "../../state/lab";
import { isPartVisible, setting } from "../../state/settings";
import {
  buildComparisonChart,
  type ComparedRun,
  ConfigurationName,
  comparedRuns,
  metric,
} from "./compared-runs";
import { getComparisonExport } from "./comparison-export";
import { LinearStage } from "./linear/LinearStage";

const classCount = computed(() => run.value?.header.classes.length ?? 0);
const hasRun = computed(() => Boolean(run.value));

export function CompareStage() {
  if (!hasRun.value) return <MapStage />;
  return setting.linear.value && run.value ? <LinearStage run={run.value} /> : <PairStage />;
}

function PairStage() {
  useExportSource(getComparisonExport);
  return (
    <div class="compare-stage">
      <Maps />
      {isPartVisible("curves") && <SharedCurves />}
      <div class="row space-between">
        {isPartVisible("tools") && <Tools classCount={classCount.value} />}
        <TestPointsChoice />
      </div>
    </div>
  );
}

function Maps() {
  return (
    <>
      <div class="compare-maps">
        {comparedRuns.value.map((configuration) => (
          <ConfigurationMap key={configuration.number} configuration={configuration} />
        ))}
      </div>
      {isSlice(comparedRuns.value[0].run.header) && (
        <p class="help">Both maps are partial dependence: averages over training rows.</p>
      )}
    </>
  );
}

function ConfigurationMap({ configuration }: { configuration: ComparedRun }) {
  const { subscription, run, round } = configuration;
  const fitted = subscription.isCurrent.value
    ? run.lastReceivedRound / run.header.plannedRoundCount
    : 0;
  return (
    <div class="compare-map">
      <div class="stage-header">
        <h2>
          <ConfigurationName configuration={configuration} />{" "}
          <span class="muted">
            {configuration.name !== getMethodName(run) && `${getMethodName(run)}, `}
            {formatRound(run, round)}
          </span>
        </h2>
        {!subscription.isSettled.value && (
          <progress
            class="stage-progress"
            value={fitted}
            aria-label={`Fitting ${configuration.name}`}
          />
        )}
      </div>
      <MapCanvas
        run={run}
        round={round}
        isolatedRound={0}
        pairedRun={comparedRuns.value[2 - configuration.number]?.run}
      />
    </div>
  );
}

function SharedCurves() {
  const curveMetric = metric.value;
  const figures = comparedRuns.value.map(
    ({ number, name, run, round }) =>
      `Set-up ${number}, ${name}, at ${formatRound(run, round)}: test ` +
      `${getMetricName(run, curveMetric)} ${formatScore(run, curveMetric, run.curves[curveMetric]?.test?.[round])}.`,
  );
  return (
    <CurvesCanvas
      chart={buildComparisonChart(comparedRuns.value, curveMetric)}
      label={`Shared curves. ${figures.join(" ")}`}
    />
  );
}
