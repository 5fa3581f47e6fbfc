/** Presentation mode: the button that starts it, and the title and menus beside its map. */

import { batch } from "@preact/signals";
import { IconButton } from "../components/common/IconButton";
import { MapTitle } from "../components/map/MapStage";
import { SCHEMA, type Settings } from "../generated/schema";
import { canPresent, stopPresenting } from "../state/layout";
import { frontPane } from "../state/panes";
import { isPartVisible, setting, updateSettings } from "../state/settings";
import { openPanel } from "./features";
import { ViewMenu } from "./StageNav";

function startPresenting(): void {
  batch(() => {
    updateSettings({ present: true });
    frontPane.value = "panel";
  });
  // If full screen is denied, the presentation fills the window.
  document.documentElement.requestFullscreen?.().catch(() => {});
}

// In full screen the browser consumes Escape, so the page sees only this event.
document.addEventListener("fullscreenchange", () => {
  if (!document.fullscreenElement) stopPresenting();
});

export function PresentButton() {
  if (!canPresent.value) return null;
  return (
    <button type="button" class="borderless" onClick={startPresenting}>
      Present
    </button>
  );
}

export function PresentationHeader() {
  return (
    <div class="presentation-header">
      <h1 class="visually-hidden">Boosting Lab</h1>
      <div class="presentation-menus">
        {isPartVisible("method") && (
          <select
            aria-label="Method"
            value={setting.method.value}
            onChange={({ currentTarget }) =>
              updateSettings({ method: currentTarget.value as Settings["method"] })
            }
          >
            {SCHEMA.method.options.map(({ value, label }) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        )}
        <ViewMenu />
        <IconButton icon="close" label="Stop presenting" onClick={stopPresenting} />
      </div>
      {!openPanel.value?.MainView && <MapTitle />}
    </div>
  );
}
