import { applyUpdate, installPrompt, offlineState, showInstallPrompt, updateState } from "./state";
import "./offline.css";

/** Each state's message, and a short form for a phone's header. */
const MESSAGES = {
  off: ["", ""],
  saving: ["Saving for offline use…", ""],
  ready: ["Ready for offline use", "Works offline"],
  waiting: ["A new version is ready", ""],
  "other-tabs": ["Close the lab's other tabs first", "Close other tabs"],
};

export function OfflineStatus() {
  const [message, shortMessage] =
    MESSAGES[updateState.value === "none" ? offlineState.value : updateState.value];
  return (
    <span class="offline-status" data-offline={offlineState.value}>
      <span role="status">{message}</span>
      {shortMessage && (
        <span class="offline-brief" aria-hidden="true">
          {shortMessage}
        </span>
      )}
      {updateState.value !== "none" && (
        <button type="button" onClick={applyUpdate}>
          Update
        </button>
      )}
      {installPrompt.value && (
        <button type="button" class="offline-install" onClick={showInstallPrompt}>
          Install
        </button>
      )}
    </span>
  );
}
