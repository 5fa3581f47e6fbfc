/** Engine errors and dismissible notices. */

import { Icon } from "../components/common/Icon";
import { engineStatus, startEngine } from "../rpc/client";
import { runSubscription } from "../state/lab";
import { dismissNotice, type Notice, notices } from "../state/notices";
import { undoThrough } from "../state/settings";

export function Notices() {
  const status = engineStatus.value;
  const errorMessage = runSubscription.errorMessage.value;
  const isUndoable = notices.value.some(({ undoEntry }) => undoEntry);
  return (
    <div class={isUndoable ? "notices undoable" : "notices"} role="alert">
      {status.state === "failed" && (
        <div class="notice">
          <p>The engine stopped: {status.message}. Your settings and edits are safe.</p>
          <button type="button" onClick={() => startEngine()}>
            Restart it
          </button>
        </div>
      )}
      {status.state === "loading" && status.restartedAfter && (
        <div class="notice">
          <p>The engine stopped: {status.restartedAfter}. It is restarting, with nothing lost.</p>
        </div>
      )}
      {errorMessage && (
        <div class="notice">
          <p>{errorMessage}</p>
        </div>
      )}
      {notices.value.map((notice) => (
        <DismissibleNotice key={notice.message} notice={notice} />
      ))}
    </div>
  );
}

function DismissibleNotice({ notice }: { notice: Notice }) {
  const { message, undoEntry } = notice;
  return (
    <div class="notice">
      <p>
        {message}{" "}
        {undoEntry && (
          <button type="button" class="link" onClick={() => undoThrough(undoEntry)}>
            Undo this change
          </button>
        )}
      </p>
      <button
        type="button"
        class="borderless"
        aria-label="Dismiss"
        onClick={() => dismissNotice(notice)}
      >
        <Icon name="close" />
      </button>
    </div>
  );
}
