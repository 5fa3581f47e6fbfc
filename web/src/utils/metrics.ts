/** The label, direction and format of each value of the setting `metric`. */

import { METRICS, type Settings } from "../generated/schema";
import { formatNumber, formatPercent } from "./format";

export const formatMetric = (metric: { isPercentage: boolean }, value?: number | null): string =>
  metric.isPercentage ? formatPercent(value) : formatNumber(value);

export function getMetricInfo(metric: Exclude<Settings["metric"], "auto">, task: Settings["task"]) {
  const errorKey = task === "classification" ? "error_rate" : "mse";
  const info = METRICS[metric === "error" ? errorKey : metric === "loss" ? "log_loss" : metric];
  const format = (value?: number | null) => formatMetric(info, value);
  return { ...info, name: getNameInSentence(info.label), format };
}

/** Lower-cases a label for use inside a sentence, unless it is an abbreviation. */
const getNameInSentence = (label: string) =>
  /[a-z]/.test(label) ? label.toLowerCase().replace("error rate", "error") : label;
