/** The configurations on screen, with the names and colours that tell them apart in every view. */

import "./compared-runs.css";
import { computed } from "@preact/signals";
import type { CurveChart, Line } from "../../canvas/curves";
import { buildCurveChart } from "../../components/curves/chart";
import { getMethodName, getRoundUnit, resolveMetric } from "../../components/describe";
import { getLastRound, type Run, resolveRound } from "../../rpc/run";
import type { Metric } from "../../rpc/snapshots";
import {
  comparisonSubscription,
  playbackPosition,
  runSubscription,
  timelineRun,
} from "../../state/lab";
import type { RunSubscription } from "../../state/runSubscription";
import { setting } from "../../state/settings";
import { theme } from "../../state/theme";
import { getOptionLabel, HYPERPARAMETER_SETTINGS, isApplicable } from "../../utils/schema";

export interface ComparedRun {
  number: number;
  name: string;
  subscription: RunSubscription;
  run: Run;
  round: number;
}

export const TRAIN_DASH = [4, 3];
const SECOND_COLOUR = { light: "#b5266b", dark: "#ff8fc0" };

export function getRunColour({ number }: ComparedRun): string {
  const { accent, dark } = theme.value;
  return number === 1 ? accent : SECOND_COLOUR[dark ? "dark" : "light"];
}

/** Those that have a run to draw. */
export const comparedRuns = computed((): ComparedRun[] => {
  const subscriptions = [runSubscription, comparisonSubscription.value];
  return subscriptions.flatMap((subscription, i) => {
    const run = subscription?.run.value;
    if (!subscription || !run) return [];
    const name = getConfigurationName(run, subscriptions[1 - i]?.run.value);
    const round = resolveRound(run, setting.round.value);
    return { number: i + 1, name, subscription, run, round };
  });
});

/** The metric in use: the error, until both runs have the selected one. */
export const metric = computed((): Metric => {
  const [first = "error", second = first] = comparedRuns.value.map(({ run }) => resolveMetric(run));
  return first === second ? first : "error";
});

/** The method and, when the other configuration's is the same, the first setting that differs. */
function getConfigurationName(run: Run, other?: Run): string {
  const [own, otherSettings] = [run.settings, other?.settings];
  const differingSetting =
    own.method === otherSettings?.method &&
    HYPERPARAMETER_SETTINGS.find(
      ({ key }) => isApplicable(key, own) && own[key] !== otherSettings[key],
    );
  if (!differingSetting) return getMethodName(run);
  const value = own[differingSetting.key];
  const text =
    typeof value === "boolean"
      ? ["off", "on"][+value]
      : (value === 0 && differingSetting.range?.zero) ||
        getOptionLabel(differingSetting.key, value);
  return `${differingSetting.label}: ${text}`;
}

export const describeConfiguration = ({ number, name }: ComparedRun): string =>
  `Set-up ${number} (${name})`;

export function ConfigurationName({ configuration }: { configuration: ComparedRun }) {
  return (
    <span>
      <span class="configuration-number" style={{ background: getRunColour(configuration) }}>
        {configuration.number}
      </span>{" "}
      {configuration.name}
    </span>
  );
}

/** These lines on the shared timeline, with the axes of the lab's own curves. */
export function buildSharedChart(
  configurations: ComparedRun[],
  lines: Line[],
  curveMetric: Metric,
): CurveChart {
  const chart = buildCurveChart(
    configurations[0].run,
    playbackPosition.value,
    curveMetric,
    theme.value,
  );
  const units = new Set(configurations.map(({ run }) => getRoundUnit(run)));
  const mixed = units.has("depth") ? "Rounds (for one tree, its depth)" : "Rounds";
  const last = Math.max(...configurations.map(({ run }) => getLastRound(run)));
  return { ...chart, lines, lastRound: last, xLabel: units.size > 1 ? mixed : chart.xLabel };
}

/** Repeats a finished run's last value to the end of the shared timeline. */
function padCurve(run: Run, curve: ArrayLike<number> = []): ArrayLike<number> {
  if (!run.result || !timelineRun.value) return curve;
  const length = getLastRound(timelineRun.value) + 1;
  return Float64Array.from({ length }, (_, i) => curve[Math.min(i, run.lastReceivedRound)]);
}

/** Each configuration's test and train curves. */
export function buildComparisonChart(
  configurations: ComparedRun[],
  curveMetric: Metric,
): CurveChart {
  const lines = configurations.flatMap((configuration) => {
    const [{ number, run }, colour] = [configuration, getRunColour(configuration)];
    const [train, test] = (["train", "test"] as const).map((sample) =>
      padCurve(run, run.curves[curveMetric]?.[sample]),
    );
    return [
      ...(run.header.testRowCount ? [{ label: `${number} test`, colour, values: test }] : []),
      { label: `${number} train`, colour, values: train, dash: TRAIN_DASH },
    ];
  });
  return buildSharedChart(configurations, lines, curveMetric);
}
