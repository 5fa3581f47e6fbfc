/** The rail: the settings, or the guide and the lessons. Both stay mounted, to keep their state. */

import { SegmentedControl } from "../components/common/SegmentedControl";
import { Controls } from "../components/controls/Controls";
import { layout } from "../state/layout";
import { isLearnOpen } from "../state/ownWork";
import { showRail } from "../state/panes";
import { FEATURES } from "./features";
import { MaximizeButton } from "./MaximizeButton";
import { isRailVisible, openRailTab, RAIL_LABELS, railTabs } from "./navigation";

export function Rail() {
  const openTab = openRailTab.value;
  if (!openTab) return null;
  return (
    <div class="rail" hidden={!isRailVisible.value}>
      <div class="pane-header">
        {layout.value === "columns" ? (
          <SegmentedControl
            class="tabs"
            label="Rail"
            options={railTabs.value.map((tab) => ({ value: tab, label: RAIL_LABELS[tab] }))}
            value={openTab}
            onChange={showRail}
          />
        ) : (
          <h2>{RAIL_LABELS[openTab]}</h2>
        )}
        <MaximizeButton />
      </div>
      <div class="rail-settings" hidden={openTab !== "settings"}>
        <Controls>
          {FEATURES.map(({ DataControls }, i) => DataControls && <DataControls key={i} />)}
        </Controls>
      </div>
      {isLearnOpen.value && (
        <div class="rail-learn" hidden={openTab !== "learn"}>
          {FEATURES.map(({ Rail }, i) => Rail && <Rail key={i} />)}
        </div>
      )}
    </div>
  );
}
