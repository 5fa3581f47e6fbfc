/** The errors of the student's run and the reference's, as text and as curves. */

import type { Surface } from "../../canvas/axes";
import type { CurveChart, Line } from "../../canvas/curves";
import type { ExerciseRun, ReferenceRun } from "../../generated/rpc";
import { formatNumber, formatPercent } from "../../utils/format";

export const formatError = ({ isClassification }: ReferenceRun, error: number): string =>
  isClassification ? `error ${formatPercent(error)}` : `MSE ${formatNumber(error)}`;

export function buildErrorChart(
  reference: ReferenceRun,
  student: ExerciseRun | undefined,
  round: number,
  theme: Surface["theme"],
): CurveChart {
  const { roundName, isOutOfBag, isClassification } = reference;
  const lastRound = reference.run?.rounds.length ?? 0;

  function buildLines(owner: string, run?: ExerciseRun | null, dash?: number[]): Line[] {
    const buildLine = (sample: string, colour: string, key: "trainError" | "testError") => ({
      label: `${owner} ${sample}`,
      colour,
      dash,
      values: Array.from(
        { length: lastRound + 1 },
        (_, i) => run?.rounds[i - 1]?.[key] ?? Number.NaN,
      ),
    });
    return [
      buildLine(isOutOfBag ? "OOB" : "train", isOutOfBag ? theme.oob : theme.train, "trainError"),
      buildLine("test", theme.test, "testError"),
    ].filter(({ values }) => values.some(Number.isFinite));
  }

  const lines = [...buildLines("Reference", reference.run, [4, 3]), ...buildLines("Your", student)];
  const y = isClassification
    ? { label: "Error", format: (error: number) => formatPercent(error, 0) }
    : { label: "MSE" };
  return { lines, round, lastRound, xLabel: roundName, y };
}
