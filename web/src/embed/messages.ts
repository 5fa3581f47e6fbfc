/** The postMessage API, as docs/teachers.md describes it. Every `set` gets exactly one reply. */

import { effect } from "@preact/signals";
import { SCHEMA } from "../generated/schema";
import { engineStatus, startEngine } from "../rpc/client";
import { isRunComplete } from "../state/completion";
import { hasSameFeatures, unpinRound } from "../state/document";
import { runSubscription } from "../state/lab";
import { checkSettings } from "../state/link";
import { playing, seekRound } from "../state/playback";
import { explicitSettings, notifyRemovedWork, replaceSettings, settings } from "../state/settings";
import {
  getPublicSettings,
  pickPresentationSettings,
  usesOwnTable,
} from "../state/settingsFilters";
import {
  getFitSettings,
  isKey,
  type PartialSettings,
  parseSettings,
  resolveSettings,
  TABLE_KEYS,
} from "../utils/schema";
import { acceptCollector, reportResults } from "./results";

declare global {
  /** What arrived before this script did. shell/launch.js collects it. */
  var earlyMessages: MessageEvent[] | undefined;
}

interface SetMessage {
  settings?: unknown;
  reset?: unknown;
  id?: unknown;
}

/** Link keys as text. Null returns a key to its default. */
type Changes = Record<string, string | null>;

/** As in the lab's own controls, these are reset when the data set changes. */
const DATA_DEPENDENT_KEYS = [
  "task",
  "edits",
  "point",
  ...TABLE_KEYS.filter((key) => key !== "split"),
];
const MAX_KEY_COUNT = 200;
const OWN_TABLE_MESSAGE =
  "The lab does not run a user's own table for another page. Set “data” to another data set.";

class SupersededError extends Error {}

export function listenToHost(): void {
  const queuedMessages = globalThis.earlyMessages ?? [];
  globalThis.earlyMessages = undefined;
  queuedMessages.forEach(handleMessage);
  addEventListener("message", handleMessage);
  reportResults();
}

/** Messages are applied one after another, so that each builds on the one before. */
let messageQueue: Promise<unknown> = Promise.resolve();

function handleMessage({ data, source, origin }: MessageEvent): void {
  if (data?.type === "boosting-lab:collect") acceptCollector(source, origin);
  if (data?.type !== "boosting-lab:set" || !source) return;
  const applied = messageQueue.then(() => applyMessage(data));
  messageQueue = applied.catch(() => {});
  const postReply = (type: string, fields: object) => {
    const id = data.id === undefined ? {} : { id: data.id };
    // A page opened from a file has no origin to name. The reply still goes to that window alone.
    const targetOrigin = origin === "null" ? "*" : origin;
    source.postMessage({ type: `boosting-lab:${type}`, ...id, ...fields }, { targetOrigin });
  };
  applied.then(waitForResult).then(
    (result) => postReply("done", result),
    (error: Error) =>
      postReply("error", { message: error.message, superseded: error instanceof SupersededError }),
  );
}

/** Changes the lab's settings, or throws and leaves them as they were. */
async function applyMessage(message: SetMessage): Promise<void> {
  const changes = parseChanges(message.settings);
  const getMerged = () =>
    mergeChanges(
      message.reset ? pickPresentationSettings(explicitSettings.peek()) : explicitSettings.peek(),
      changes,
    );
  startEngine(); // a lab that has not been seen yet has not started it
  const problems = await rejectOnEngineFailure(checkSettings(getMerged()));
  const invalidKeys = Object.keys(changes).filter((key) => Object.hasOwn(problems, key));
  if (invalidKeys.length) throw new Error(invalidKeys.map((key) => problems[key]).join(" "));

  const next = parseSettings(getMerged());
  if (usesOwnTable(resolveSettings(next))) throw new Error(OWN_TABLE_MESSAGE);
  if ("round" in changes) seekRound(0); // stops playback, which would move on from the round asked for
  const isTreeStale = next.splits && !changes.splits && !hasSameFeatures(settings.peek(), next);
  if (isTreeStale) delete next.splits;
  replaceSettings(playing.peek() ? next : unpinRound(explicitSettings.peek(), next, changes));
  if (isTreeStale) notifyRemovedWork(["the hand-built tree"]);
}

function parseChanges(rawSettings: unknown): Changes {
  if (Object.prototype.toString.call(rawSettings) !== "[object Object]") {
    throw new Error("“settings” must be an object of link keys.");
  }
  const entries = Object.entries(rawSettings as object);
  if (entries.length > MAX_KEY_COUNT) throw new Error(`“settings” has over ${MAX_KEY_COUNT} keys.`);
  for (const [key, value] of entries) {
    const name = `“${key.slice(0, 40)}”`;
    if (key !== "v" && (!isKey(key) || SCHEMA[key].private)) {
      throw new Error(`${name} is not a setting.`);
    }
    if (value !== null && !["string", "number", "boolean"].includes(typeof value)) {
      throw new Error(`${name} must be text, a number, true, false or null.`);
    }
  }
  return Object.fromEntries(entries.map(([key, v]) => [key, v === null ? null : String(v)]));
}

function mergeChanges(currentSettings: PartialSettings, changes: Changes): Record<string, unknown> {
  const resolved = resolveSettings(currentSettings);
  const differs = (key: "task" | "data") => key in changes && changes[key] !== resolved[key];
  const stale = differs("task") || differs("data") ? DATA_DEPENDENT_KEYS : [];
  const kept = Object.entries(currentSettings).filter(([key]) => !stale.includes(key));
  const merged = { ...Object.fromEntries(kept), ...changes };
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null));
}

/** The curves of the settings as they now stand, once their run is complete and drawn. */
async function waitForResult(): Promise<object> {
  const requestedSettings = settings.peek();
  const isSameFit = () =>
    JSON.stringify(getFitSettings(settings.value)) ===
    JSON.stringify(getFitSettings(requestedSettings));
  await rejectOnEngineFailure(waitUntil(() => isRunComplete.value || !isSameFit()));
  if (!isSameFit())
    throw new SupersededError("The settings changed again before this run was finished.");
  const run = runSubscription.run.peek();
  if (!run || runSubscription.errorMessage.peek())
    throw new Error(runSubscription.errorMessage.peek());

  // Preact draws before the next task. An animation frame would never come to a frame off screen.
  await new Promise((resolve) => setTimeout(resolve));
  const [train, test] = [run.curves.error.train, run.curves.error.test].map((curve) =>
    Array.from(curve?.slice(1, run.lastReceivedRound + 1) ?? [], (error) =>
      Number.isNaN(error) ? null : error,
    ),
  );
  return { settings: getPublicSettings(requestedSettings), train, test };
}

function waitUntil(condition: () => boolean): Promise<void> {
  let unsubscribe: () => void;
  return new Promise<void>((resolve) => {
    unsubscribe = effect(() => {
      if (condition()) resolve();
    });
  }).finally(() => unsubscribe());
}

/** A call to a failed engine never settles, but the host page must get a reply. */
function rejectOnEngineFailure<T>(promise: Promise<T>): Promise<T> {
  let unsubscribe: () => void;
  return new Promise<T>((resolve, reject) => {
    promise.then(resolve, reject);
    unsubscribe = engineStatus.subscribe((status) => {
      if (status.state === "failed") reject(new Error(`The engine stopped: ${status.message}`));
    });
  }).finally(() => unsubscribe());
}
