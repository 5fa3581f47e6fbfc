/** The split that the user is trying at the selected node. */

import { computed } from "@preact/signals";
import { setting, updateSettings } from "../../../../state/settings";
import { formatSplitKey, parseSplitKey } from "./splitKey";

export const customSplit = computed(() => parseSplitKey(setting.cut.value));

export function setCustomSplit(feature: number, position: number, resolution: number): void {
  updateSettings({ cut: formatSplitKey({ feature, position }, resolution) });
}
