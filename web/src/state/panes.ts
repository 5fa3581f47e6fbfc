/** Which of the rail and the panel is in front, where the layout cannot show both. */

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Settings } from "../generated/schema";
import { layout } from "./layout";
import { isLearnOpen, openExample } from "./ownWork";
import { setting, updateSettings } from "./settings";

export type RailTab = "settings" | "learn";

/** "map" closes both, in a layout that has a map view. Elsewhere it acts as "panel". */
export const frontPane = signal<"map" | "panel" | "rail">("map");
export const selectedRailTab = signal<RailTab>("settings");
/** In the stacked layout: whether the pane has taken the map's space. */
export const isPaneMaximized = signal(false);

/** Identifies what the Learn tab shows. */
const learnContentKey = computed(() =>
  [
    setting.lesson.value && `${setting.lesson.value}/${setting.step.value}`,
    setting.guide.value !== "closed" && setting.guide.value,
    openExample.value?.title,
    isLearnOpen.value,
  ]
    .filter(Boolean)
    .join(),
);

export function showRail(tab: RailTab): void {
  batch(() => {
    if (tab === "learn" && !isLearnOpen.peek()) updateSettings({ guide: "lessons" });
    selectedRailTab.value = tab;
    frontPane.value = "rail";
  });
}

/** Opens a panel and brings it to the front, even if it was open already. */
export function showPanel(id: Settings["panel"]): void {
  batch(() => {
    updateSettings({ panel: id === "curves" ? undefined : id });
    revealPanel();
  });
}

function revealPanel(): void {
  // A wide panel would collapse the rail, and with it the lesson that is being read.
  const isReading = frontPane.peek() === "rail" && selectedRailTab.peek() === "learn";
  if (!isReading || layout.peek() !== "columns") frontPane.value = "panel";
}

/** Shows what the settings name: the lesson or chapter, or else the panel, or else the map. */
function resetPanes(): void {
  const hasLearnContent = isLearnOpen.peek();
  const namedPane = setting.panel.peek() === "curves" ? "map" : "panel";
  batch(() => {
    selectedRailTab.value = hasLearnContent ? "learn" : "settings";
    frontPane.value = hasLearnContent ? "rail" : namedPane;
    isPaneMaximized.value = false;
  });
}

/** Brings to the front whatever a link, a lesson or a button opens. Returns a function to stop. */
export function followOpenedViews(): () => void {
  let previous: { learnKey: string; panel: string } | undefined;
  const dispose = effect(() => {
    const current = { learnKey: learnContentKey.value, panel: setting.panel.value };
    if (current.learnKey !== previous?.learnKey) untracked(resetPanes);
    else if (current.panel !== previous.panel) untracked(revealPanel);
    previous = current;
  });
  addEventListener("hashchange", resetPanes);
  return () => {
    dispose();
    removeEventListener("hashchange", resetPanes);
  };
}
