/** The open panel, under the tabs of its stage. */

import { batch } from "@preact/signals";
import { IconButton } from "../components/common/IconButton";
import { SegmentedControl } from "../components/common/SegmentedControl";
import { Strip } from "../components/strip/Strip";
import { layout } from "../state/layout";
import { frontPane, showPanel } from "../state/panes";
import { isPartVisible, updateSettings } from "../state/settings";
import { openPanel } from "./features";
import { Invitation } from "./Invitation";
import { MaximizeButton } from "./MaximizeButton";
import { isPanelVisible, panelLayout, tabbedPanels } from "./navigation";

export function SidePanel() {
  const panel = openPanel.value;
  if (!panel) return null;
  const hasStrip = layout.value === "stacked" && panel.id === "curves" && isPartVisible("strip");
  return (
    <div class="side" hidden={!isPanelVisible.value}>
      <div class="pane-header">
        {tabbedPanels.value.length > 1 ? (
          <SegmentedControl
            class="tabs"
            label="Panel"
            options={tabbedPanels.value.map(({ id, label }) => ({ value: id, label }))}
            value={panel.id}
            onChange={showPanel}
          />
        ) : (
          <h2>{panel.label}</h2>
        )}
        {panel.isExpandable && layout.value === "columns" && <ExpandButton />}
        <MaximizeButton />
      </div>
      <section class="panel" aria-label={panel.label} key={panel.id}>
        <panel.View />
        {hasStrip && isPanelVisible.value && <Strip />}
      </section>
      <Invitation />
    </div>
  );
}

function ExpandButton() {
  const isWide = panelLayout.value === "wide";
  const toggleWidth = () =>
    batch(() => {
      updateSettings({ expand: !isWide || undefined });
      frontPane.value = "panel";
    });
  return (
    <IconButton
      icon={isWide ? "shrink" : "expand"}
      label={isWide ? "Narrow the panel" : "Widen the panel"}
      onClick={toggleWidth}
    />
  );
}
