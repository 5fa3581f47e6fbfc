/** Downloads the experiment on screen as a file. */

import { downloadFile } from "../../components/common/download";
import { serializeExperiment } from "../../state/experiment";
import { settings } from "../../state/settings";
import { buildFileName } from "./exports";

export async function saveExperiment(includeLeftOut: boolean, signal?: AbortSignal): Promise<void> {
  const current = settings.peek();
  const text = await serializeExperiment(current, includeLeftOut, signal);
  downloadFile(buildFileName(current, "experiment.json"), text, "application/json");
}
