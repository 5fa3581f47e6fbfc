/** The sentences that say which of two configurations did better over the reruns. */

import { formatPercent } from "../../../utils/format";

/** A result whose sign test has a p-value below this is reported as significant. */
const SIGNIFICANCE_LEVEL = 0.05;

export interface ComparisonResult {
  names: string[];
  metricName: string;
  /** For each configuration, the reruns in which it had the lower test score. */
  winCounts: number[];
  rerunCount: number;
  pValue: number;
  isIndependent: boolean;
}

export function formatHeadline({
  names,
  metricName,
  winCounts,
  rerunCount,
}: ComparisonResult): string {
  const [fewest, most] = [Math.min(...winCounts), Math.max(...winCounts)];
  const tieCount = rerunCount - fewest - most;
  if (most === 0) return `The set-ups tie on ${tieCount} of ${rerunCount}.`;
  const wins = `the lower test ${metricName} on ${most} of ${rerunCount}`;
  const ties = tieCount ? `, and they tie on ${tieCount}` : "";
  if (most === fewest) return `Neither set-up is ahead: each has ${wins}${ties}.`;
  return `${names[winCounts.indexOf(most)]} has ${wins}, the other on ${fewest}${ties}.`;
}

export function formatJudgement({ winCounts, pValue, isIndependent }: ComparisonResult): string {
  if (winCounts[0] === winCounts[1]) return "Nothing tells them apart.";
  if (!isIndependent) {
    return "Splits of the same rows are not independent, so take this as a guide, not a proof.";
  }
  const frequency = pValue < 0.001 ? "under 0.1%" : formatPercent(pValue, pValue < 0.1 ? 1 : 0);
  const conclusion =
    pValue < SIGNIFICANCE_LEVEL ? "That is unlikely to be luck." : "That could be luck.";
  return `${conclusion} Evenly matched set-ups give a score this uneven ${frequency} of the time.`;
}
