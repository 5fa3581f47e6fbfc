/** The stages, and which parts of the workspace are visible. */

import { computed, effect } from "@preact/signals";
import { getPanelStage, type PanelLayout, type StageId } from "../components/feature";
import type { Settings } from "../generated/schema";
import { canStackMapAndPane, hasMapView, layout } from "../state/layout";
import { isLearnOpen } from "../state/ownWork";
import {
  frontPane,
  isPaneMaximized,
  type RailTab,
  selectedRailTab,
  showPanel,
} from "../state/panes";
import { isPartVisible, setting, settings } from "../state/settings";
import { openPanel, panels } from "./features";

export const STAGES: { id: StageId; label: string; question: string }[] = [
  { id: "build", label: "Build", question: "How does it learn?" },
  { id: "tune", label: "Tune", question: "Which settings?" },
  { id: "explain", label: "Explain", question: "What did it learn, and can I trust it?" },
  { id: "code", label: "Code", question: "Can I write it?" },
];

export const RAIL_LABELS: Record<RailTab, string> = { settings: "Settings", learn: "Learn" };

export const listStagePanels = (stage: StageId) =>
  panels.value.filter((panel) => getPanelStage(panel) === stage);

export const openStage = computed(() => openPanel.value && getPanelStage(openPanel.value));

/** The open stage's panels. With `hide=panels` there are no stages, so it is all that remain. */
export const tabbedPanels = computed(() =>
  openStage.value && isPartVisible("panels") ? listStagePanels(openStage.value) : panels.value,
);

const lastPanelIds = new Map<StageId, Settings["panel"]>();
effect(() => {
  const panel = openPanel.value;
  if (panel) lastPanelIds.set(getPanelStage(panel), panel.id);
});

/** Opens the panel that was last used in `stage`, or else the first that suits the settings. */
export function showStage(stage: StageId): void {
  const candidates = listStagePanels(stage);
  const lastUsed = candidates.find(({ id }) => id === lastPanelIds.get(stage));
  const suitable = candidates.find((panel) => panel.canShow?.(settings.peek()) ?? true);
  showPanel((lastUsed ?? suitable ?? candidates[0]).id);
}

export const railTabs = computed(() => {
  const tabs: RailTab[] = [];
  const hasSettings = ["data", "method", "settings"].some(isPartVisible);
  if (hasSettings) tabs.push("settings");
  // An embedded lab offers only the lesson or chapter that its link names.
  if (isLearnOpen.value || !setting.embed.value) tabs.push("learn");
  return tabs;
});

/** The tab whose content the rail holds. Undefined if it has none. */
export const openRailTab = computed(() => {
  const tabs = railTabs.value.filter((tab) => tab !== "learn" || isLearnOpen.value);
  return tabs.includes(selectedRailTab.value) ? selectedRailTab.value : tabs.at(0);
});

export const panelLayout = computed((): PanelLayout => {
  const panel = openPanel.value;
  if (!panel || layout.value !== "columns") return "beside";
  const requested = panel.isExpandable && setting.expand.value ? "wide" : panel.layout;
  const isRailInFront = frontPane.value === "rail";
  return !requested || (requested === "wide" && isRailInFront) ? "beside" : requested;
});

export const isRailVisible = computed(() => {
  if (!openRailTab.value) return false;
  if (layout.value === "columns") return panelLayout.value !== "wide";
  return frontPane.value === "rail" || (!openPanel.value && !hasMapView.value);
});

export const isPanelVisible = computed(() => {
  if (!openPanel.value) return false;
  if (layout.value === "columns") return true;
  return !isRailVisible.value && !(hasMapView.value && frontPane.value === "map");
});

export const isMapVisible = computed(() => {
  if (layout.value !== "stacked") return panelLayout.value !== "full";
  if (!isRailVisible.value && !isPanelVisible.value) return true;
  return canStackMapAndPane.value && !isPaneMaximized.value;
});

export const hasTimeline = computed(() => openPanel.value?.hasTimeline ?? true);
