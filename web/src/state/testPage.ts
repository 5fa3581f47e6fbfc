/** For unit tests: loads the state modules as a page load does, with a mock of the engine. */

import "fake-indexeddb/auto";
import { signal } from "@preact/signals";
import { IDBFactory } from "fake-indexeddb";
import { onTestFinished, vi } from "vitest";

let unloadPage = () => {};

export function clearBrowser(): void {
  unloadPage();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
  vi.useRealTimers();
  sessionStorage.clear();
  localStorage.clear();
  globalThis.indexedDB = new IDBFactory();
  history.replaceState(null, "", "/lab/");
}

/** Unloads the previous page and loads a new one at `url`, or else at the same address. */
export async function loadPage(url?: string) {
  unloadPage();
  if (url !== undefined) history.replaceState(null, "", url);
  vi.resetModules();
  const call = vi.fn(async (name: string, _args: object, _options?: object) =>
    name === "tables.open_file" ? { task: "classification", columnCodes: "NC" } : {},
  );
  vi.doMock("../utils/assets", () => ({}));
  vi.doMock("../rpc/client", () => ({
    callEngine: call,
    removeReplayedCall: () => {},
    engineStatus: signal({ state: "loading" }),
  }));
  const page = {
    call,
    ...(await import("./settings")),
    ...(await import("./edits")),
    ...(await import("./notices")),
    ...(await import("./link")),
    ...(await import("./address")),
    ...(await import("./session")),
    ...(await import("./ownWork")),
    ...(await import("./storedFiles")),
    ...(await import("./tables")),
    ...(await import("./predictionInput")),
  };
  const disposers = [
    page.startSession(),
    page.followAddressBar(),
    page.followTables(),
    page.followPredictionInput(),
  ];
  unloadPage = () => {
    dispatchEvent(new Event("pagehide"));
    for (const dispose of disposers.splice(0)) dispose();
  };
  onTestFinished(unloadPage);
  return page;
}

/** Whether the page would ask for confirmation before it is left. */
export const isUnloadBlocked = (): boolean =>
  !dispatchEvent(new Event("beforeunload", { cancelable: true }));

export function throwSecurityError(): never {
  throw new DOMException("Denied", "SecurityError");
}
