/** Moving between the stages and the rail: a row of buttons, or a menu where that does not fit. */

import type { Settings } from "../generated/schema";
import { hasMapView, layout } from "../state/layout";
import { frontPane, type RailTab, showPanel, showRail } from "../state/panes";
import { isPartVisible } from "../state/settings";
import { openPanel, panels } from "./features";
import {
  isPanelVisible,
  isRailVisible,
  listStagePanels,
  openRailTab,
  openStage,
  RAIL_LABELS,
  railTabs,
  STAGES,
  showStage,
} from "./navigation";

export function StageNav() {
  const panel = openPanel.value;
  const hasColumns = layout.value === "columns";
  // A rail that has its own column shows these as its tabs.
  const railButtons = hasColumns && isRailVisible.value ? [] : railTabs.value;
  const hasStages = isPartVisible("panels");
  const hasPanelButton = !hasStages && !hasColumns && railButtons.length > 0;
  if (!hasStages && !railButtons.length) return null;
  return (
    <nav class="stage-nav" aria-label="Stages">
      {hasStages &&
        STAGES.map(({ id, label, question }) => (
          <button
            key={id}
            type="button"
            title={question}
            aria-pressed={isPanelVisible.value && id === openStage.value}
            onClick={() => showStage(id)}
          >
            {label}
          </button>
        ))}
      {hasPanelButton && panel && (
        <button
          type="button"
          aria-pressed={isPanelVisible.value}
          onClick={() => showPanel(panel.id)}
        >
          {panels.value.length > 1 ? "Panels" : panel.label}
        </button>
      )}
      {railButtons.map((tab) => (
        <button
          key={tab}
          type="button"
          class="rail-button"
          aria-pressed={isRailVisible.value && tab === openRailTab.value}
          onClick={() => showRail(tab)}
        >
          {RAIL_LABELS[tab]}
        </button>
      ))}
    </nav>
  );
}

function showView(name: string): void {
  if (name === "map") frontPane.value = "map";
  else if (name in RAIL_LABELS) showRail(name as RailTab);
  else showPanel(name as Settings["panel"]);
}

export function ViewMenu() {
  if (!panels.value.length && !railTabs.value.length) return null;
  const panelId = isPanelVisible.value ? openPanel.value?.id : "map";
  return (
    <select
      aria-label="View"
      value={isRailVisible.value ? openRailTab.value : panelId}
      onChange={({ currentTarget }) => showView(currentTarget.value)}
    >
      {hasMapView.value && <option value="map">Map</option>}
      {railTabs.value.map((tab) => (
        <option key={tab} value={tab}>
          {RAIL_LABELS[tab]}
        </option>
      ))}
      {STAGES.filter(({ id }) => listStagePanels(id).length).map((stage) => (
        <optgroup key={stage.id} label={stage.label}>
          {listStagePanels(stage.id).map(({ id, label }) => (
            <option key={id} value={id}>
              {label}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}
