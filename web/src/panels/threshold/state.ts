/** The threshold as an index into the engine's sweep, and the request for that sweep. */

import { computed } from "@preact/signals";
import { getEvaluationRequest } from "../../components/report/report";
import type { ThresholdRequest } from "../../generated/rpc";
import { SCHEMA } from "../../generated/schema";
import { setting, updateSettings } from "../../state/settings";
import type { Range } from "../../utils/schema";

export const THRESHOLD_RANGE = SCHEMA.threshold.range as Range;
/** The sweep has a value for each step of the setting. */
export const STEP_COUNT = Math.round(1 / THRESHOLD_RANGE.step);

const clampToIndex = (value: number) => Math.round(Math.min(Math.max(value, 0), 1) * STEP_COUNT);

export const thresholdIndex = computed(() => clampToIndex(setting.threshold.value));
export const threshold = computed(() => thresholdIndex.value / STEP_COUNT);

export const setThreshold = (value: number) =>
  updateSettings({ threshold: clampToIndex(value) / STEP_COUNT });

export function getThresholdRequest(): ThresholdRequest {
  const { settings, round } = getEvaluationRequest();
  const { positive, fpcost, fncost } = setting;
  const choices = { positive: positive.value, fpcost: fpcost.value, fncost: fncost.value };
  return { settings: { ...settings, ...choices }, round };
}
