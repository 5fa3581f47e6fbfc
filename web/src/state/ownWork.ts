/** Opening lessons and examples, and returning from them to the user's own work. */

import { batch, computed } from "@preact/signals";
import { getFitKey, type PartialSettings, pickSettings } from "../utils/schema";
import { pushHistoryEntry } from "./address";
import { type Example, mergeSettings } from "./document";
import { hoveredRound } from "./lab";
import {
  commitDocument,
  explicitSettings,
  isPlaying,
  labDocument,
  replaceSettings,
  setting,
} from "./settings";
import { isFramed } from "./storage";

export const openExample = computed(() => labDocument.value.example);
export const canReturnToOwnWork = computed(() => Boolean(labDocument.value.ownWork));

/** Whether the rail's Learn tab has content: a lesson, a guide page or the offer to return. */
export const isLearnOpen = computed(
  () =>
    Boolean(setting.lesson.value || labDocument.value.isReturnOffered) ||
    setting.guide.value !== "closed",
);

/** `settings`, with the current theme and frame layout. */
const keepPresentation = (settings: PartialSettings): PartialSettings =>
  mergeSettings(
    settings,
    pickSettings(explicitSettings.peek(), ["theme", "embed", "hide", "present"]),
  );

function resetView(): void {
  isPlaying.value = false;
  hoveredRound.value = 0;
}

/** Also keeps a shared lesson's file, for as long as that lesson stays open. */
function completePreset(settings: PartialSettings): PartialSettings {
  const { lesson, source } = explicitSettings.peek();
  const isSameLesson = lesson && lesson === settings.lesson;
  return keepPresentation(isSameLesson ? { source, ...settings } : settings);
}

/** Like `applyPreset`, as part of the undo step that opened the lesson. */
export function amendPreset(settings: PartialSettings): void {
  commitDocument({ ...labDocument.peek(), settings: completePreset(settings) });
}

/** Replaces the settings with those of a lesson step or an `example`. */
export function applyPreset(settings: PartialSettings, example?: Example): void {
  batch(() => {
    resetView();
    replaceSettings(completePreset(settings), example);
  });
}

/** Like `applyPreset`, and the browser's Back button returns. A frame shares its host's history. */
export function navigateToPreset(settings: PartialSettings, example?: Example): void {
  batch(() => {
    if (!isFramed()) pushHistoryEntry();
    applyPreset(settings, example);
  });
}

export function returnToOwnWork(): void {
  const { ownWork } = labDocument.peek();
  if (!ownWork) return;
  batch(() => {
    resetView();
    commitDocument({ ...ownWork, settings: keepPresentation(ownWork.settings) }, "document");
  });
}

/** Closes the lesson or the guide, and keeps the settings of the lesson or example. */
export function closeCard(): void {
  const current = labDocument.peek();
  commitDocument({
    ...current,
    settings: mergeSettings(
      current.settings,
      pickSettings({}, ["lesson", "source", "step", "guide"]),
    ),
    example: undefined,
    isReturnOffered: Boolean(
      current.ownWork && (current.settings.lesson || current.example || current.isReturnOffered),
    ),
  });
}

export function declineReturn(): void {
  const current = labDocument.peek();
  commitDocument({
    ...current,
    isReturnOffered: false,
    declinedFitKey: getFitKey(current.settings),
  });
}
