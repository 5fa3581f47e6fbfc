/** Serializing and opening experiment files. settings/experiment.py validates the format. */

import { LINK_VERSION, type Settings } from "../generated/schema";
import { callEngine } from "../rpc/client";
import { restoreTable, serializeTable } from "./experimentTable";
import { playing } from "./playback";
import { explicitSettings, replaceSettings } from "./settings";
import {
  getPublicSettings,
  omitPresentationSettings,
  pickPresentationSettings,
  usesOwnTable,
} from "./settingsFilters";

/** Enough for the largest table that the lab reads, in base64. */
const MAX_MEGABYTES = 150;

/** The engine is needed only to remove left-out columns, so work can be saved when it has stopped. */
export async function serializeExperiment(
  settings: Settings,
  includeLeftOut: boolean,
  signal?: AbortSignal,
): Promise<string> {
  const stored = await serializeTable(settings, includeLeftOut, signal);
  if (usesOwnTable(settings) && !stored) {
    throw new Error("No table is open, so there is nothing to save. Open its file first.");
  }
  const experiment = {
    format: "boosting-lab-experiment",
    version: LINK_VERSION,
    settings: omitPresentationSettings(getPublicSettings({ ...settings, ...stored?.settings })),
    table: stored?.table,
  };
  return `${JSON.stringify(experiment, null, 2)}\n`;
}

/** Rejects with a message for the user, and changes nothing, unless the whole file is valid. */
export async function openExperiment(file: File): Promise<void> {
  try {
    const { format, version, settings, table } = await parseJsonFile(file);
    // The table goes to its own reader: here Python only needs to know that there is one.
    const experiment = { format, version, settings, table: table ? true : undefined };
    const { settings: saved, readOptions } = await callEngine("share.check_experiment", {
      experiment,
    });
    const restored = saved.data === "table" ? await restoreTable(table, readOptions) : {};
    playing.value = false;
    replaceSettings({
      ...saved,
      ...restored,
      ...pickPresentationSettings(explicitSettings.peek()),
    });
  } catch (error) {
    throw new Error(`${file.name} was not opened. ${(error as Error).message}`);
  }
}

async function parseJsonFile(file: File): Promise<Record<string, unknown>> {
  if (file.size > MAX_MEGABYTES * 1e6) {
    throw new Error(`It is over ${MAX_MEGABYTES} MB, more than any experiment holds.`);
  }
  try {
    return { ...JSON.parse(await file.text()) };
  } catch {
    throw new Error("It is not JSON, or it has been cut short. Choose a saved experiment.");
  }
}
