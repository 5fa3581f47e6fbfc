/** Beside the two maps: their figures, and the controls of the second configuration. */

import "./compare.css";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { SegmentedControl } from "../../components/common/SegmentedControl";
import { useRpc } from "../../components/common/useRpc";
import { MethodControls } from "../../components/controls/Controls";
import { createFitSettingsSignal } from "../../components/controls/fit-settings";
import { listScoredSamples, SAMPLE_NAMES } from "../../components/curves/chart";
import { HalvingNote } from "../../components/curves/HalvingNote";
import { MetricSelect } from "../../components/curves/MetricSelect";
import { formatRound, formatScore, getMetricName } from "../../components/describe";
import { isGestureActive, isPartVisible, setting, updateSettings } from "../../state/settings";
import { formatNumber } from "../../utils/format";
import { type ComparisonRow, ComparisonTable } from "./ComparisonTable";
import { type ComparedRun, comparedRuns, metric } from "./compared-runs";
import { LossNotes } from "./LossNotes";
import { LinearFigures } from "./linear/LinearFigures";
import {
  copyFirstConfiguration,
  secondSettings,
  secondSubscription,
  swapConfigurations,
  updateSecondConfiguration,
} from "./second-configuration";

const SECOND_MODEL_OPTIONS = [
  { value: "trees", label: "Second set-up" },
  { value: "linear", label: "Linear model" },
];

export function ComparePanel() {
  const isLinear = setting.linear.value;
  const hasControls = isPartVisible("method") || isPartVisible("settings");
  return (
    <div class="stack">
      {hasControls && (
        <SegmentedControl
          label="Compare with"
          options={SECOND_MODEL_OPTIONS}
          value={isLinear ? "linear" : "trees"}
          onChange={(value) => updateSettings({ linear: value === "linear" || undefined })}
        />
      )}
      {isLinear ? <LinearFigures /> : <ComparisonMetrics />}
      {hasControls && !isLinear && <SecondControls />}
    </div>
  );
}

function ComparisonMetrics() {
  const configurations = comparedRuns.value;
  if (!configurations.length) return null;
  const curveMetric = metric.value;
  const name = getMetricName(configurations[0].run, curveMetric);
  const samples = [...new Set(configurations.flatMap(({ run }) => listScoredSamples(run)))];
  const rows: ComparisonRow[] = [
    { id: "stage", label: "At", cell: ({ run, round }) => formatRound(run, round) },
    ...samples.map((sample) => ({
      id: sample,
      label: sample === "oob" ? SAMPLE_NAMES.oob : `${SAMPLE_NAMES[sample]} ${name}`,
      cell: ({ run, round }: ComparedRun) =>
        formatScore(run, curveMetric, run.curves[curveMetric]?.[sample]?.[round]),
    })),
    {
      id: "seconds",
      label: "Time to fit all",
      cell: (configuration) => <FitTime configuration={configuration} />,
    },
  ];
  return (
    <>
      <ComparisonTable configurations={configurations} rows={rows} />
      {configurations.map(({ run, number }) => (
        <HalvingNote key={number} run={run} prefix={`Set-up ${number}: `} />
      ))}
      <LossNotes configurations={configurations} />
      <button
        type="button"
        class="link"
        onClick={() => updateSettings({ panel: "luck", both: undefined })}
      >
        Is the difference luck? Rerun both 30 times
      </button>
      <MetricSelect />
      <StopReasons configurations={configurations} />
      {secondSubscription.errorMessage.value && (
        <ErrorMessage>
          Set-up 2 could not be fitted. {secondSubscription.errorMessage.value}
        </ErrorMessage>
      )}
    </>
  );
}

/** Why a run ended early, shown once if it is the same for both. */
function StopReasons({ configurations }: { configurations: ComparedRun[] }) {
  const [first, second] = configurations.map(({ run }) => run.result?.stopReason);
  if (first && first === second) return <p class="note">{first}</p>;
  return (
    <>
      {first && <p class="note">Set-up 1: {first}</p>}
      {second && <p class="note">Set-up 2: {second}</p>}
    </>
  );
}

function FitTime({ configuration: { subscription, run } }: { configuration: ComparedRun }) {
  const ready = subscription.isCurrent.value && run.result && !isGestureActive.value;
  const args = ready ? { settings: run.request } : undefined;
  const { value, isPending } = useRpc("compare.get_fit_time", args);
  const stale = isPending || !ready;
  return (
    <span class={stale ? "muted" : undefined} aria-busy={isPending}>
      {value === undefined ? "–" : `${formatNumber(value.seconds)} s`}
    </span>
  );
}

const debouncedSecondSettings = createFitSettingsSignal(secondSettings);

function SecondControls() {
  return (
    <section class="comparison-controls hides-help" aria-labelledby="comparison-heading">
      <div class="row">
        <h3 id="comparison-heading">Set-up 2</h3>
        <button
          type="button"
          title="Start again from the first set-up"
          onClick={copyFirstConfiguration}
        >
          Copy set-up 1
        </button>
        <button
          type="button"
          title="The other panels explain set-up 1"
          onClick={swapConfigurations}
        >
          Swap
        </button>
      </div>
      <MethodControls
        settings={debouncedSecondSettings.value}
        onChange={updateSecondConfiguration}
      />
    </section>
  );
}
