/** Which arrangement of the page fits the viewport. The style sheets read it from `data-layout`. */

import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import { setting, updateSettings } from "./settings";

/**
 * "columns": rail, map and panel. "split": the map, beside the rail or the panel.
 * "stacked": the map, above the rail or the panel. "present": "split" for a projector.
 */
export type Layout = "columns" | "split" | "stacked" | "present";

/** How much larger text is in presentation mode. present.css sets the same root font size. */
const PRESENTATION_SCALE = 1.5;

function createMediaSignal(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => {
    matches.value = list.matches;
  });
  return matches;
}

const fitsThreeColumns = createMediaSignal("(min-width: 1040px)");
const fitsTwoColumns = createMediaSignal("(min-width: 620px)");
const isPortrait = createMediaSignal("(max-aspect-ratio: 4/5)");
const isShort = createMediaSignal("(height < 560px)");
export const canPresent = createMediaSignal("(min-width: 900px) and (min-height: 500px)");

export const layout = computed((): Layout => {
  if (setting.present.value && canPresent.value) return "present";
  if (fitsThreeColumns.value) return "columns";
  const isUprightTablet = isPortrait.value && !setting.embed.value;
  return fitsTwoColumns.value && !isUprightTablet ? "split" : "stacked";
});

export const isPresenting = computed(() => layout.value === "present");
export const canvasScale = computed(() => (isPresenting.value ? PRESENTATION_SCALE : 1));

/** Whether the map's tools are collapsed behind a button. */
export const isCompact = computed(() => layout.value === "stacked" || isShort.value);

/** Whether the map is one of the views to choose from, since a pane may leave it no space. */
export const hasMapView = computed(
  () => layout.value === "stacked" && (setting.embed.value || isShort.value),
);

export const canStackMapAndPane = computed(() => !isShort.value);

export function stopPresenting(): void {
  if (setting.present.peek()) updateSettings({ present: undefined });
  if (document.fullscreenElement) document.exitFullscreen();
}

effect(() => {
  document.documentElement.dataset.layout = layout.value;
});
