/** A metric's name and direction, and its scores as text. */

import type { TuningPlanData } from "../../generated/rpc";
import { setting } from "../../state/settings";
import { formatNumber, formatPercent } from "../../utils/format";
import { getMetricInfo } from "../../utils/metrics";

export function getScoreFormat(metric: TuningPlanData["metric"]) {
  const { label, greaterIsBetter, isPercentage, format } = getMetricInfo(
    metric,
    setting.task.value,
  );
  return {
    label,
    greaterIsBetter,
    format,
    formatMean(mean: number | null, standardError: number | null): string {
      if (!Number.isFinite(standardError)) return format(mean);
      const spread = isPercentage ? format(standardError) : formatNumber(standardError, 2);
      return `${format(mean)} ± ${spread}`;
    },
    formatTick: isPercentage
      ? (value: number) => `${Number.parseFloat(formatPercent(value, 2))}%`
      : undefined,
    /** A heat map's cells have no room for the unit, so its legend gives it. */
    formatCell: (value: number) => format(value).replace("%", ""),
    cellLabel: isPercentage ? `${label} (%)` : label,
  };
}

export type ScoreFormat = ReturnType<typeof getScoreFormat>;
