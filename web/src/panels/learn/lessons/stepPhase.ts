/** Which content a step's card displays. */

import type { StepReview } from "../../../generated/rpc";
import { SCHEMA } from "../../../generated/schema";
import { getOptionLabel, type Key, type PartialSettings } from "../../../utils/schema";

export function getStepPhase(
  review: StepReview | undefined,
  choiceIndex: number | undefined,
  isPassed: boolean,
) {
  if (!review) return "loading";
  if (Object.keys(review.requiredSettings).length) return "settings-changed";
  if (review.choices.length && choiceIndex === undefined) return "predict";
  if (!review.verdict) return "act";
  return isPassed || review.verdict.isCorrect ? "passed" : "incorrect";
}

/** For example, "Method: Bagging, Depth: 14". */
export function formatSettings(settings: PartialSettings): string {
  const parts = Object.entries(settings).map(([key, value]) => {
    const valueLabel =
      typeof value === "boolean" ? (value ? "on" : "off") : getOptionLabel(key as Key, value);
    return `${SCHEMA[key as Key].label}: ${valueLabel || "as it was"}`;
  });
  return parts.join(", ");
}
