/** Saves the document and its undo history in sessionStorage, separately for each tab and frame. */

import { batch, effect } from "@preact/signals";
import { LINK_VERSION } from "../generated/schema";
import { parseSettings } from "../utils/schema";
import { getEntryExample, knownAddress } from "./address";
import type { LabDocument } from "./document";
import { EMPTY_HISTORY, truncateHistory, type UndoHistory } from "./history";
import { formatAddress, openLink, parseLink, validateLink } from "./link";
import { isRoundChanging } from "./playback";
import { type PredictionReferences, predictionReferences } from "./predictionInput";
import { explicitSettings, isGestureActive, labDocument, undoHistory } from "./settings";
import { getStorageKey, isFramed, readJson, writeJson } from "./storage";
import { hasUnsavedFiles } from "./storedFiles";

const SAVE_DELAY_MS = 250;
/** In characters. The quota of about 5 million is shared by all frames and sites of the origin. */
const MAX_HISTORY_LENGTH = 1_000_000;

interface Session {
  /** Settings are interpreted by link version, so a session of another version is ignored. */
  version: number;
  /** The fragment that the frame was first opened with, which is its `src` on the host page. */
  initialAddress: string;
  /** The fragment in the address bar when the session was saved. It may lag behind `document`. */
  address: string;
  document: LabDocument;
  history: UndoHistory;
  predictionReferences: PredictionReferences;
}

/** The index of each frame from the top window down, which is readable across origins. */
function getFramePath(frame: Window): string {
  const { parent } = frame;
  if (parent === frame) return "";
  const siblings = Array.from({ length: parent.length }, (_, index) => parent[index]);
  return `${getFramePath(parent)}:${siblings.indexOf(frame)}`;
}

function readSession(key: string): Session | undefined {
  const session = readJson("sessionStorage", key) as Session | undefined;
  if (session?.version !== LINK_VERSION) return undefined;
  // Another page of the same course may have a different lab at this frame index.
  const isSameLab = [session.initialAddress, session.address].includes(location.hash);
  return isSameLab || !isFramed() ? session : undefined;
}

/** Restores `session`. If the address has changed since, opens it as an undo step on top. */
function restoreSession(session: Session | undefined): void {
  knownAddress.value = location.hash;
  if (session) {
    labDocument.value = session.document;
    undoHistory.value = session.history;
    predictionReferences.value = session.predictionReferences;
  }
  if (session?.address === location.hash) validateLink(location.hash);
  else openLink(location.hash, getEntryExample());
  if (!session) undoHistory.value = EMPTY_HISTORY;
}

/** Restores the session or opens the address, then saves each change. Returns a function to stop. */
export function startSession(): () => void {
  const key = getStorageKey("session") + getFramePath(window);
  const restored = readSession(key);
  const initialAddress = restored?.initialAddress ?? location.hash;
  batch(() => restoreSession(restored));

  function saveSession(): boolean {
    const session: Session = {
      version: LINK_VERSION,
      initialAddress,
      address: knownAddress.peek(),
      document: labDocument.peek(),
      history: truncateHistory(undoHistory.peek(), MAX_HISTORY_LENGTH),
      predictionReferences: predictionReferences.peek(),
    };
    return (
      writeJson("sessionStorage", key, session) ||
      writeJson("sessionStorage", key, { ...session, history: EMPTY_HISTORY })
    );
  }

  function confirmUnsavedWork(event: BeforeUnloadEvent): void {
    if (hasUnsavedFiles.peek() || !(saveSession() || isWorkInAddress())) event.preventDefault();
  }

  const controller = new AbortController();
  const options = { signal: controller.signal };
  // Mobile browsers discard a hidden page without firing `pagehide`.
  document.addEventListener("visibilitychange", saveSession, options);
  addEventListener("pagehide", saveSession, options);
  addEventListener("beforeunload", confirmUnsavedWork, options);

  const dispose = effect(() => {
    if (isGestureActive.value || isRoundChanging.value) return;
    for (const source of [labDocument, knownAddress, predictionReferences]) source.value;
    const timer = setTimeout(saveSession, SAVE_DELAY_MS);
    return () => clearTimeout(timer);
  });
  return () => {
    dispose();
    controller.abort();
  };
}

/** Whether the address alone would restore the user's work, apart from the play position. */
function isWorkInAddress(): boolean {
  const [current, written] = [explicitSettings.peek(), parseSettings(parseLink(location.hash))].map(
    (settings) => formatAddress({ ...settings, round: undefined }),
  );
  return current === written && !labDocument.peek().ownWork;
}
