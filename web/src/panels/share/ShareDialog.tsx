/** Every way to keep the lab's state or pass it on. */

import { useEffect, useRef, useState } from "preact/hooks";
import { Dialog } from "../../components/common/Dialog";
import { ErrorMessage } from "../../components/common/ErrorMessage";
import { engineStatus } from "../../rpc/client";
import { openExperiment } from "../../state/experiment";
import { countLeftOutColumns } from "../../state/experimentTable";
import { explicitSettings, settings } from "../../state/settings";
import { formatPlural } from "../../utils/format";
import { AddressNotes, buildShareUrl } from "./address";
import { CopyField } from "./CopyField";
import { Downloads } from "./Downloads";
import { EmbedOptions } from "./EmbedOptions";
import { saveExperiment } from "./experiment";
import "./share.css";

export function ShareDialog({ onClose }: { onClose(): void }) {
  const [embedding, setEmbedding] = useState(false);
  return (
    <>
      <Dialog title="Share" onClose={onClose}>
        <CopyField
          label="Link"
          action="Copy link"
          text={buildShareUrl(explicitSettings.value)}
          rows={2}
        />
        <AddressNotes />
        <div class="share-section">
          <h3>Course page</h3>
          <div class="row space-between">
            <button type="button" aria-haspopup="dialog" onClick={() => setEmbedding(true)}>
              Embed…
            </button>
            <a class="check" href="course/index.html" target="_blank" rel="noopener">
              See an example with three labs
            </a>
          </div>
        </div>
        <Experiment onOpened={onClose} />
        <Downloads />
      </Dialog>
      {embedding && (
        <Dialog title="Embed" class="embed-dialog" onClose={() => setEmbedding(false)}>
          <EmbedOptions />
        </Dialog>
      )}
    </>
  );
}

function Experiment({ onOpened }: { onOpened(): void }) {
  const picker = useRef<HTMLInputElement>(null);
  const [{ activity, errorMessage }, setState] = useState<{
    activity?: string;
    errorMessage?: string;
  }>({});
  const report = (error: Error) => setState({ errorMessage: error.message });

  const leftOutCount = countLeftOutColumns(settings.value);
  const hasStopped = engineStatus.value.state === "failed";
  const [isRequested, setRequested] = useState(false);
  const includeLeftOut = isRequested || hasStopped;
  const saveJob = useRef<AbortController>(null);
  useEffect(() => {
    if (!hasStopped || !saveJob.current) return;
    saveJob.current.abort();
    setState({ errorMessage: "Python stopped before the file was saved. Save it again." });
  }, [hasStopped]);

  async function save() {
    saveJob.current?.abort();
    saveJob.current = new AbortController();
    setState({ activity: "Saving…" });
    await saveExperiment(includeLeftOut, saveJob.current.signal).then(() => setState({}), report);
    saveJob.current = null;
  }

  function open(input: HTMLInputElement) {
    const file = input.files?.[0];
    input.value = ""; // or choosing the same file again would do nothing
    if (!file) return;
    setState({ activity: `Opening ${file.name}…` });
    openExperiment(file).then(onOpened, report);
  }

  return (
    <div class="share-section" aria-busy={Boolean(activity)}>
      <h3>Experiment file</h3>
      <p class="help">Your settings, your edits and any table that you loaded.</p>
      {leftOutCount > 0 && (
        <label class="check wrap-text">
          <input
            type="checkbox"
            checked={includeLeftOut}
            disabled={hasStopped}
            onChange={(event) => setRequested(event.currentTarget.checked)}
          />
          Include {formatPlural(leftOutCount, "left-out column")}
          {hasStopped && ": Python has stopped, so only the whole table can be saved"}
        </label>
      )}
      <div class="row">
        <button type="button" onClick={save}>
          Save experiment
        </button>
        <button type="button" onClick={() => picker.current?.click()}>
          Open experiment…
        </button>
        <span class="muted" role="status">
          {activity}
        </span>
        <input
          ref={picker}
          type="file"
          accept=".json,application/json"
          hidden
          onChange={({ currentTarget }) => open(currentTarget)}
        />
      </div>
      <ErrorMessage>{errorMessage}</ErrorMessage>
    </div>
  );
}
