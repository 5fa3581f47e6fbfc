/** Builds the `<iframe>` for the lab as it stands, beside a live preview of it. */

import { useState } from "preact/hooks";
import { SegmentedControl } from "../../components/common/SegmentedControl";
import { SCHEMA, type Settings } from "../../generated/schema";
import { explicitSettings, settings } from "../../state/settings";
import { ALL_SETTINGS, isApplicable, type PartialSettings } from "../../utils/schema";
import { AddressNotes, buildShareUrl } from "./address";
import { CopyField } from "./CopyField";
import { Preview } from "./Preview";

/** The names are those that the `hide` key takes: see boosting_lab/settings/embed.py. */
const PARTS = {
  transport: "Playback",
  tools: "Editing tools",
  curves: "Curves",
  panels: "Other panels",
  strip: "Tree strip",
  data: "Data",
  method: "Method",
  settings: "Settings",
};
const HEIGHTS = [400, 520, 640, 760];
const SANDBOX =
  "allow-scripts allow-same-origin allow-downloads allow-modals allow-popups allow-popups-to-escape-sandbox";

const buildIframeHtml = (address: string, height: number) =>
  `<iframe src="${address.replaceAll("&", "&amp;")}" title="Boosting Lab" width="100%" ` +
  `height="${height}" style="border: 0" sandbox="${SANDBOX}"></iframe>`;

export function EmbedOptions() {
  const currentSettings = settings.value;
  const [hidden, setHidden] = useState(
    currentSettings.hide ? currentSettings.hide.split(",") : ["panels"],
  );
  const [autoplay, setAutoplay] = useState(currentSettings.autoplay);
  const [theme, setTheme] = useState<Settings["theme"]>(
    currentSettings.theme === "dark" ? "dark" : "light",
  );
  const [height, setHeight] = useState(640);

  // Autoplay requires a visible Pause button.
  const hide = hidden.filter((name) => !(autoplay && name === "transport"));
  const frame: PartialSettings = {
    ...explicitSettings.value,
    ...(autoplay && { round: undefined, alone: undefined }),
    embed: true,
    hide: hide.join(),
    autoplay: autoplay || undefined,
    theme: theme === "auto" ? undefined : theme,
  };
  const address = buildShareUrl(frame);

  const renderCheckbox = ([name, label]: string[]) => (
    <Checkbox
      key={name}
      label={label}
      checked={!hide.includes(name)}
      disabled={autoplay && name === "transport"}
      onChange={(show) => setHidden(show ? hidden.filter((n) => n !== name) : [...hidden, name])}
    />
  );
  const controls = listVisibleControls(currentSettings, hide);

  return (
    <div class="embed-options">
      <div class="stack">
        <fieldset class="share-section">
          <legend>Show beside the map</legend>
          <div class="embed-checks">{Object.entries(PARTS).map(renderCheckbox)}</div>
          {controls.length > 0 && (
            <details>
              <summary>Single controls</summary>
              <div class="embed-checks">{controls.map(renderCheckbox)}</div>
            </details>
          )}
        </fieldset>
        <Checkbox label="Autoplay once in view" checked={autoplay} onChange={setAutoplay} />
        <div class="embed-choices">
          <h3>Theme</h3>
          <SegmentedControl
            label="Theme"
            options={SCHEMA.theme.options}
            value={theme}
            onChange={(next) => setTheme(next as Settings["theme"])}
          />
          <h3>Height</h3>
          <SegmentedControl
            label="Height in pixels"
            options={HEIGHTS.map(String).map((value) => ({ value, label: value }))}
            value={String(height)}
            onChange={(next) => setHeight(Number(next))}
          />
        </div>
        <CopyField
          label="HTML for your page"
          action="Copy HTML"
          text={buildIframeHtml(address, height)}
          rows={5}
        />
        <AddressNotes />
      </div>
      <Preview address={address} height={height} sandbox={SANDBOX} />
    </div>
  );
}

/** The key and label of each control in the parts that are shown. */
function listVisibleControls(currentSettings: Settings, hidden: string[]): string[][] {
  return ALL_SETTINGS.filter(({ key, group }) => {
    const inData = group === "data" || key === "task" || key === "seed";
    const part = inData ? "data" : (group === "method" || group === "more") && "settings";
    return part && !hidden.includes(part) && isApplicable(key, currentSettings);
  }).map(({ key, label }) => [key, label]);
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  disabled?: boolean;
  onChange(checked: boolean): void;
}

function Checkbox({ label, onChange, ...state }: CheckboxProps) {
  return (
    <label class="check">
      <input type="checkbox" {...state} onChange={(e) => onChange(e.currentTarget.checked)} />
      {label}
    </label>
  );
}
