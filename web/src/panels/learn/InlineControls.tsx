/** Copies of the controls that a text refers to, as the rail hides its Settings tab meanwhile. */

import { Icon } from "../../components/common/Icon";
import { Control } from "../../components/controls/Control";
import { SCHEMA, type Settings } from "../../generated/schema";
import { layout } from "../../state/layout";
import { showPanel } from "../../state/panes";
import { setting, settings, updateSettings } from "../../state/settings";
import { getOptionLabel, isApplicable, type Key } from "../../utils/schema";

const isFreeText = (key: Key) =>
  typeof SCHEMA[key].default === "string" && !SCHEMA[key].options.length;

export function InlineControls({ keys }: { keys: Key[] }) {
  const current = settings.value;
  const controlKeys = keys.filter((key) => isApplicable(key, current) && !isFreeText(key));
  if (!controlKeys.length) return null;
  return (
    <div class="learn-controls">
      {controlKeys.map((key) => (
        <Control key={key} name={key} settings={current} onChange={updateSettings} />
      ))}
    </div>
  );
}

export function NewSampleButton() {
  const maxSeed = SCHEMA.seed.range?.high ?? Infinity;
  const selectNextSeed = () => updateSettings({ seed: (settings.peek().seed % maxSeed) + 1 });
  return (
    <button type="button" onClick={selectNextSeed}>
      <Icon name="shuffle" />
      New sample
    </button>
  );
}

/** Opens `panel`. It is omitted while that panel is visible beside the rail. */
export function OpenPanelButton({ panel }: { panel: Settings["panel"] }) {
  if (layout.value === "columns" && setting.panel.value === panel) return null;
  return (
    <button type="button" onClick={() => showPanel(panel)}>
      Open {getOptionLabel("panel", panel)}
    </button>
  );
}
