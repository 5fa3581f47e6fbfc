/** The metric that the user selected, and the one that it means for a run. */

import { computed } from "@preact/signals";
import type { Settings } from "../generated/schema";
import type { Run } from "../rpc/run";
import type { Metric } from "../rpc/snapshots";
import { isOptionAvailable } from "../utils/schema";
import { setting } from "./settings";

/** A lesson's text quotes the error, so under a lesson "auto" never shows another metric. */
export const requestedMetric = computed(() =>
  setting.metric.value === "auto" && setting.lesson.value ? "error" : setting.metric.value,
);

/** The metric that `requested` means for `run`, whether or not its curves have arrived. */
export function selectMetric(run: Run, requested: Settings["metric"]): Metric {
  if (requested === "auto") return run.header.defaultMetric;
  return isOptionAvailable("metric", requested, run.settings) ? requested : "error";
}
