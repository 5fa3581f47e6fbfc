/** Whether every run for the current settings is complete and the link is validated. */

import { computed } from "@preact/signals";
import { comparisonSubscription, runSubscription } from "./lab";
import { isValidatingLink } from "./link";

export const isRunComplete = computed(
  () =>
    runSubscription.isSettled.value &&
    (comparisonSubscription.value?.isSettled.value ?? true) &&
    !isValidatingLink.value,
);
