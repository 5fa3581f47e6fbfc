/** A preview of the program for the round on screen, and buttons that download it. */

import { useState } from "preact/hooks";
import { downloadFile } from "../../components/common/download";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { useRpc } from "../../components/common/useRpc";
import { callEngine } from "../../rpc/client";
import { round, run, runSubscription } from "../../state/lab";
import { requestedMetric } from "../../state/metric";
import { showNotice } from "../../state/notices";
import { isGestureActive, setting, updateSettings } from "../../state/settings";
import { Listing } from "./Listing";

const FILES = {
  script: { extension: "py", type: "text/x-python" },
  notebook: { extension: "ipynb", type: "application/x-ipynb+json" },
};

const HELP = {
  lab: "Both files carry the data and print the figures on screen. They need numpy, and the engine saved beside them.",
  sklearn: "Both files carry the data. The comment at the top says where scikit-learn will differ.",
};

const TUNING_KEYS = [
  "tuned",
  "tune",
  "sweep",
  "sweep2",
  "values",
  "values2",
  "folds",
  "nested",
] as const;

const THRESHOLD_KEYS = ["threshold", "positive", "fpcost", "fncost"] as const;

/** The view settings that the program repeats. A run's request has none. */
function getViewSettings() {
  const keys = [...THRESHOLD_KEYS, ...(setting.tuned.value ? TUNING_KEYS : [])];
  const values = Object.fromEntries(keys.map((key) => [key, setting[key].value]));
  return { ...values, metric: requestedMetric.value };
}

export function Program({ library }: { library: "lab" | "sklearn" }) {
  const [saving, setSaving] = useState(false);
  const current = run.value;
  const ready =
    current &&
    runSubscription.isSettled.value &&
    runSubscription.isCurrent.value &&
    !isGestureActive.value;
  const args = ready
    ? { settings: { ...current.request, ...getViewSettings() }, round: round.value, library }
    : undefined;
  const preview = useRpc("code.generate_program", args && { ...args, format: "preview" });

  function trackDownload(request: Promise<unknown>): void {
    setSaving(true);
    request.catch((error: Error) => showNotice(error.message)).finally(() => setSaving(false));
  }
  const saveProgram = (format: keyof typeof FILES) => {
    if (!args) return;
    const { extension, type } = FILES[format];
    const { method, data } = current?.settings ?? {};
    const name = `${method}_${data}${library === "sklearn" ? "_sklearn" : ""}.${extension}`;
    trackDownload(
      callEngine("code.generate_program", { ...args, format }).then(({ text }) =>
        downloadFile(name, text, type),
      ),
    );
  };
  const saveEngine = () =>
    trackDownload(
      callEngine("code.build_engine_archive", {}).then(({ zipBytes }) =>
        downloadFile("boosting_lab.zip", zipBytes.slice(), "application/zip"),
      ),
    );

  const unavailable = !ready || Boolean(preview.errorMessage);
  return (
    <div class="stack" aria-busy={preview.isPending || saving || !runSubscription.isSettled.value}>
      <div class="row">
        <button
          type="button"
          class="primary"
          disabled={unavailable}
          onClick={() => saveProgram("script")}
        >
          Save script
        </button>
        <button type="button" disabled={unavailable} onClick={() => saveProgram("notebook")}>
          Save notebook
        </button>
        {library === "lab" && (
          <button type="button" onClick={saveEngine}>
            Save engine
          </button>
        )}
        <label class="check">
          <input
            type="checkbox"
            checked={setting.tuned.value}
            onChange={(event) => updateSettings({ tuned: event.currentTarget.checked })}
          />
          Include tuning
        </label>
        {saving && <progress aria-label="Writing the file" />}
      </div>
      <p class="help">{HELP[library]}</p>
      <ErrorMessage>{preview.errorMessage}</ErrorMessage>
      {preview.value && <Listing code={preview.value.text} label="The script" />}
    </div>
  );
}
