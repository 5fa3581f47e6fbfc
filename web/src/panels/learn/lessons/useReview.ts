/** Requests a step's text for the run on screen, and its verdict after Check. */

import { computed } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { useRpc } from "../../../components/common/useRpc";
import { runSubscription } from "../../../state/lab";
import { playing } from "../../../state/playback";
import { explicitSettings, isGestureActive, setting, settings } from "../../../state/settings";
import { ALL_SETTINGS, getFitSettings } from "../../../utils/schema";
import { library, passStep } from "./library";

const VIEW_KEYS = ALL_SETTINGS.filter(
  ({ group, key }) => group === "view" && !/^(theme|guide|speed|source)$/.test(key),
).map(({ key }) => key);

// Serialized, so that they compare by value.
const runSettingsJson = computed(() =>
  JSON.stringify({
    ...getFitSettings(settings.value),
    splits: setting.splits.value,
    versus: setting.versus.value,
    worksheet: setting.worksheet.value,
  }),
);
const viewSettingsJson = computed(() => JSON.stringify(explicitSettings.value, VIEW_KEYS));

/** The serialized settings and the answer when Check was pressed. */
interface Attempt {
  runJson: string;
  viewJson: string;
  typedAnswer: string;
}

export function useReview(lesson: string, number: number, choiceIndex: number | undefined) {
  const [attempt, setAttempt] = useState<Attempt>();
  const [isPassed, setPassed] = useState(false);
  const runJson = runSettingsJson.value;
  const checkAnswer = (typedAnswer: string) =>
    setAttempt({ runJson, viewJson: viewSettingsJson.peek(), typedAnswer });

  // A verdict names its own round, so it stays valid while the student scrubs. Once the step has been
  // passed, a new run gets a new verdict; before that, it waits for Check again.
  const isAttemptCurrent = attempt?.runJson === runJson;
  const isChecking = isAttemptCurrent || isPassed;
  const viewJson = isAttemptCurrent ? attempt.viewJson : isChecking ? viewSettingsJson.value : "{}";
  const isChanging = isGestureActive.value || (isChecking && !isAttemptCurrent && playing.value);
  const isReady = runSubscription.isSettled.value && runSubscription.isCurrent.value && !isChanging;
  const request = {
    siteLessons: library.value?.siteLessons ?? [],
    lessonName: lesson,
    stepNumber: number,
    settings: { ...JSON.parse(viewJson), ...JSON.parse(runJson) },
    ...(isChecking && {
      isChecking: true,
      choiceIndex: choiceIndex,
      typedAnswer: attempt?.typedAnswer,
    }),
  };
  const {
    value: review,
    isPending,
    errorMessage,
  } = useRpc("lessons.review_step", isReady ? request : undefined);

  const isCurrent = isReady && !isPending;
  const verdict = isCurrent && review?.verdict;
  useLayoutEffect(() => {
    if (!verdict) return;
    if (!isAttemptCurrent) checkAnswer(attempt?.typedAnswer ?? "");
    if (!verdict.isCorrect) return;
    setPassed(true);
    passStep(lesson, number);
  }, [verdict]);

  // A hint is valid only for the view settings that were checked.
  const hint =
    isCurrent && review?.hint && viewJson === viewSettingsJson.value ? review.hint : undefined;
  return {
    review,
    isCurrent,
    errorMessage: errorMessage ?? runSubscription.errorMessage.value,
    hint,
    isPassed,
    checkAnswer,
  };
}
