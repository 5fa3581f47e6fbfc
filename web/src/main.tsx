import "./styles/index.css";
import { render } from "preact";
import { followAutoplay } from "./embed/autoplay";
import { listenToHost } from "./embed/messages";
import { startOffline } from "./offline";
import { startEngine } from "./rpc/client";
import { followAddressBar } from "./state/address";
import { listenForKeys } from "./state/keys";
import { loadDefaultRun, runSubscription } from "./state/lab";
import { followOpenedViews } from "./state/panes";
import { followPredictionInput } from "./state/predictionInput";
import { startSession } from "./state/session";
import { isFramed } from "./state/storage";
import { followTables } from "./state/tables";
import { warmUpEngine } from "./state/warmUp";
import { App } from "./workspace/App";
import { FEATURES } from "./workspace/features";

const root = document.getElementById("app") as HTMLElement;

startSession();
followAddressBar();
followTables();
followPredictionInput();
runSubscription.subscribeToSettings();
followOpenedViews();
listenForKeys();
for (const feature of FEATURES) feature.start?.();
listenToHost();
followAutoplay();
warmUpEngine();

// Python's download starts after the precomputed run has arrived, so that they do not compete
// for bandwidth. If that run cannot be fetched, the engine draws the same run a moment later.
loadDefaultRun()
  .catch(() => {})
  .then(async () => {
    const framed = isFramed();
    if (!framed) startEngine();
    render(<App />, root);
    if (framed) await waitUntilVisible(root).then(() => startEngine());
    startOffline();
  });

/** A course page may hold many labs. Each starts Python only once it has been scrolled to. */
function waitUntilVisible(element: Element): Promise<void> {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(element);
  });
}
