/** The rail's Settings tab: which data, which method, and the settings that apply to them. */

import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { SCHEMA, type Settings } from "../../generated/schema";
import { run } from "../../state/lab";
import { isPartVisible, setting, settings, updateSettings } from "../../state/settings";
import {
  ALL_SETTINGS,
  HYPERPARAMETER_SETTINGS,
  isApplicable,
  type PartialSettings,
  pickSettings,
  resolveSettings,
  type Setting,
} from "../../utils/schema";
import { IconButton } from "../common/IconButton";
import { SegmentedControl } from "../common/SegmentedControl";
import { Control } from "./Control";
import { DataPicker, SeedControl } from "./DataPicker";
import { createFitSettingsSignal } from "./fit-settings";

const fitSettings = createFitSettingsSignal(settings);
const featureCount = computed(() => run.value?.header.features.length);

/** `children` are further data controls, which go under the data set thumbnails. */
export function Controls({ children }: { children: ComponentChildren }) {
  const current = fitSettings.value;
  const showsMethod = isPartVisible("method") || isPartVisible("settings");
  if (!isPartVisible("data") && !showsMethod) return null;
  return (
    <div class="controls">
      {isPartVisible("data") && (
        <Section title="Data">
          <DataPicker settings={current} />
          {children}
          {isPartVisible("seed") && <SeedControl settings={current} />}
          <CollapsedGroup
            title="Data settings"
            group="data"
            settings={current}
            onChange={updateSettings}
          />
        </Section>
      )}
      {showsMethod && (
        <Section title="Method" action={<ResetButton settings={current} />}>
          <MethodControls settings={current} onChange={updateSettings} />
        </Section>
      )}
      <a class="help credits" href="notices.html" target="_blank" rel="noopener">
        Credits and licences
      </a>
    </div>
  );
}

interface SectionProps {
  title: string;
  /** A button beside the title. */
  action?: ComponentChildren;
  children: ComponentChildren;
}

/** A titled group of controls, with a toggle that shows their help text. */
function Section({ title, action, children }: SectionProps) {
  const [showsHelp, setShowsHelp] = useState(false);
  const headingId = `${title.toLowerCase()}-heading`;
  return (
    <section class={showsHelp ? undefined : "hides-help"} aria-labelledby={headingId}>
      <div class="controls-header">
        <h2 id={headingId}>{title}</h2>
        {action}
        <IconButton
          icon="help"
          label={`${title} help`}
          aria-pressed={showsHelp}
          onClick={() => setShowsHelp(!showsHelp)}
        />
      </div>
      {children}
    </section>
  );
}

/** Restores the default hyperparameters, since changed ones persist across methods and lessons. */
function ResetButton({ settings }: { settings: Settings }) {
  const clearedSettings = Object.fromEntries(
    HYPERPARAMETER_SETTINGS.map(({ key }) => [key, undefined]),
  );
  const defaults = resolveSettings({
    method: settings.method,
    task: settings.task,
    data: settings.data,
  });
  const hasChanges = HYPERPARAMETER_SETTINGS.some(
    ({ key }) => isApplicable(key, settings) && settings[key] !== defaults[key],
  );
  // In a frame, the settings to start from are the teacher's.
  if (!hasChanges || setting.embed.value || !isPartVisible("settings")) return null;
  return (
    <button type="button" class="link reset" onClick={() => updateSettings(clearedSettings)}>
      Reset settings
    </button>
  );
}

interface Props {
  settings: Settings;
  onChange(changes: PartialSettings): void;
}

export function MethodControls({ settings, onChange }: Props) {
  const { options } = SCHEMA.method;
  return (
    <>
      {isPartVisible("method") && (
        <>
          <SegmentedControl
            class="segmented method-picker"
            label="Method"
            options={options}
            value={settings.method}
            onChange={(method) => onChange({ method: method as Settings["method"] })}
          />
          <p class="help method-help">
            {options.find(({ value }) => value === settings.method)?.help}
          </p>
        </>
      )}
      {isPartVisible("settings") && (
        <ControlGroup group="method" settings={settings} onChange={onChange} />
      )}
      {isPartVisible("settings") && (
        <CollapsedGroup
          title="More settings"
          group="more"
          settings={settings}
          onChange={onChange}
        />
      )}
    </>
  );
}

const listVisibleSettings = (group: Setting["group"], settings: Settings) =>
  ALL_SETTINGS.filter(
    ({ key }) => SCHEMA[key].group === group && isApplicable(key, settings) && isPartVisible(key),
  );

type GroupProps = Props & { group: Setting["group"] };

function CollapsedGroup({ title, ...props }: GroupProps & { title: string }) {
  const { group, settings } = props;
  const keys = listVisibleSettings(group, settings).map(({ key }) => key);
  if (!keys.length) return null;
  // A setting that is changed but collapsed should not go unnoticed.
  const defaults = resolveSettings({ ...settings, ...pickSettings({}, keys) });
  const changedCount = keys.filter((key) => settings[key] !== defaults[key]).length;
  return (
    <details class={`control-group ${group}`}>
      <summary>
        {title}
        {changedCount > 0 && ` (${changedCount} changed)`}
      </summary>
      <ControlGroup {...props} />
    </details>
  );
}

function ControlGroup({ group, ...props }: GroupProps) {
  return (
    <>
      {listVisibleSettings(group, props.settings).map(({ key }) => (
        <Control
          key={key}
          name={key}
          high={key === "features" ? featureCount.value : undefined}
          {...props}
        />
      ))}
    </>
  );
}
