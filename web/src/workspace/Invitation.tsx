/** The one suggestion of a first visit. It is removed for good by any change but playback. */

import { effect, signal } from "@preact/signals";
import { Icon } from "../components/common/Icon";
import { explicitSettings, updateSettings } from "../state/settings";
import { isFramed } from "../state/storage";

const IGNORED_KEYS = ["round", "speed", "theme"];

const isFirstVisit = signal(!isFramed());
effect(() => {
  const keys = Object.keys(explicitSettings.value);
  if (keys.some((key) => !IGNORED_KEYS.includes(key))) isFirstVisit.value = false;
});

export function Invitation() {
  if (!isFirstVisit.value) return null;
  return (
    <button
      type="button"
      class="invitation"
      onClick={() => updateSettings({ method: "tree", panel: "manual" })}
    >
      <Icon name="split" />
      Draw the first split yourself
      <Icon name="forward" />
    </button>
  );
}
