/** A report as charts and as a map, for both the screen and the exported pictures. */

import { signal } from "@preact/signals";
import type { CurveChart, Line } from "../../../canvas/curves";
import { SAMPLE_NAMES } from "../../../components/curves/chart";
import { formatRound } from "../../../components/describe";
import type { RerunReport } from "../../../generated/rpc";
import type { Metric } from "../../../rpc/snapshots";
import { theme } from "../../../state/theme";
import { buildSharedChart, type ComparedRun, getRunColour, TRAIN_DASH } from "../compared-runs";
import { findMapIndex } from "./map-index";
import { reportRound } from "./reruns";

export interface RerunResults {
  report: RerunReport;
  configurations: ComparedRun[];
}

/** The number of the configuration whose disagreement map is shown. */
export const mappedConfigurationNumber = signal(1);

/** One fit cannot disagree with itself, so there is no band, variance or map for it. */
export const hasSpread = (report: RerunReport): boolean => report.completedCount > 1;

export function buildChart(
  { report, configurations }: RerunResults,
  lines: Line[],
  metric: Metric,
): CurveChart {
  const last = Math.max(...report.summaries.map(({ maxRoundCount }) => maxRoundCount));
  return {
    ...buildSharedChart(configurations, lines, metric),
    round: reportRound.value,
    lastRound: last,
  };
}

/** Each configuration's mean test and train curves, with their bands. */
export function buildBandChart(
  { report, configurations }: RerunResults,
  metric: Metric,
): CurveChart {
  const lines = configurations.flatMap((configuration) =>
    (["test", "train"] as const).map((sample): Line => {
      const { mean, ...band } = report.summaries[configuration.number - 1].bands[metric][sample];
      const single = { label: SAMPLE_NAMES[sample], colour: theme.value[sample] };
      const paired = {
        label: `${configuration.number} ${sample}`,
        colour: getRunColour(configuration),
      };
      const dash = sample === "train" ? TRAIN_DASH : undefined;
      return { ...(configurations.length > 1 ? paired : single), dash, values: mean, band };
    }),
  );
  return buildChart({ report, configurations }, lines, metric);
}

/** The chosen configuration's map, at the latest round that has one. */
export function buildDisagreementMap({ report, configurations }: RerunResults) {
  const configuration = configurations[mappedConfigurationNumber.value - 1] ?? configurations[0];
  const summary = report.summaries[configuration.number - 1];
  const { mapRounds, dispersion, maxRoundCount } = summary;
  const mapIndex = findMapIndex(mapRounds, reportRound.value, maxRoundCount);
  const cellCount = dispersion.length / mapRounds.length;
  const values = dispersion.subarray(mapIndex * cellCount, (mapIndex + 1) * cellCount);
  // One scale for both configurations and all rounds, so that colours can be compared.
  const maxDispersion = Math.max(
    ...report.summaries.map((s) => s.dispersion.reduce((a, b) => Math.max(a, b))),
  );
  return {
    configuration,
    title: `Where ${report.completedCount} fits disagree`,
    stage: formatRound(configuration.run, Math.min(mapRounds[mapIndex], maxRoundCount)),
    picture: {
      run: configuration.run,
      colour: getRunColour(configuration),
      summary,
      mapIndex,
      values,
      maxDispersion,
    },
  };
}

export function describeHalvedReruns({ report, configurations }: RerunResults): string[] {
  return configurations.flatMap(({ number }) => {
    const { halvedRerunCount } = report.summaries[number - 1];
    const prefix = configurations.length > 1 ? `Set-up ${number}: ` : "";
    const text = `In ${halvedRerunCount} of ${report.completedCount} reruns, steps that overshot were halved, which lowers the effective learning rate.`;
    return halvedRerunCount ? prefix + text : [];
  });
}
