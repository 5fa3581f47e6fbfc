/** Writes the settings to the address bar, within the browsers' rate limits. */

import { computed, effect, signal, untracked } from "@preact/signals";
import { engineStatus } from "../rpc/client";
import { getFitKey, type PartialSettings, parseSettings } from "../utils/schema";
import type { Example } from "./document";
import { runSubscription } from "./lab";
import { formatAddress, openLink, parseLink } from "./link";
import { isRoundChanging } from "./playback";
import { explicitSettings, isGestureActive, labDocument } from "./settings";

/**
 * A token bucket that allows at most 95 writes in 30 s. Safari throws a SecurityError after 100
 * in 30 s (10 s in recent releases), counted over all frames of a page.
 */
const BUCKET_CAPACITY = 35;
const REFILL_INTERVAL_MS = 500;
const RETRY_DELAY_MS = 5000;

/** A write slows a concurrent fit by a third on two cores, so it waits this long for the fit. */
const FIT_TIMEOUT_MS = 150;

/** The fragment that this page last opened or wrote. */
export const knownAddress = signal("");

const tokenCount = signal(BUCKET_CAPACITY);
const isAwaitingRetry = signal(false);
let lastRefillTime = 0;

const currentExample = computed(() => labDocument.value.example);
const isFitPending = computed(
  () =>
    engineStatus.value.state === "ready" &&
    !runSubscription.isCurrent.value &&
    !runSubscription.isSettled.value,
);

/** Each history entry holds its example, so that Back does not turn one into the user's work. */
export const getEntryExample = (): Example | undefined => history.state?.example;

function writeHistory(method: "pushState" | "replaceState", settings: PartialSettings): void {
  tokenCount.value--;
  lastRefillTime = Math.max(lastRefillTime, performance.now()) + REFILL_INTERVAL_MS;
  setTimeout(() => tokenCount.value++, lastRefillTime - performance.now());
  try {
    history[method]({ example: currentExample.peek() }, "", formatAddress(settings));
    knownAddress.value = location.hash;
  } catch {
    isAwaitingRetry.value = true;
    setTimeout(() => (isAwaitingRetry.value = false), RETRY_DELAY_MS);
  }
}

/** Leaves the current settings in a history entry of their own, for the browser's Back button. */
export function pushHistoryEntry(): void {
  const settings = explicitSettings.peek();
  writeHistory("replaceState", settings);
  writeHistory("pushState", settings);
}

/** Opens each new address, and writes each change of settings. Returns a function to stop. */
export function followAddressBar(): () => void {
  // `location.hash` may already have been overwritten by a delayed write.
  const onHashChange = ({ newURL }: HashChangeEvent) => {
    knownAddress.value = new URL(newURL).hash;
    openLink(knownAddress.peek(), getEntryExample());
  };
  addEventListener("hashchange", onHashChange);

  // The address that the page was opened with is left as it was typed until a setting changes.
  const isInitialAddressCurrent =
    formatAddress(parseSettings(parseLink(location.hash))) ===
    formatAddress(explicitSettings.peek());
  const initialSettings = isInitialAddressCurrent ? explicitSettings.peek() : undefined;
  const timedOutSettings = signal<PartialSettings | undefined>(undefined);
  let writtenFitKey = getFitKey(explicitSettings.peek());

  const dispose = effect(() => {
    const settings = explicitSettings.value;
    if (isGestureActive.value || settings === initialSettings) return;
    // The round changes on every frame of playback, and is not worth a write on its own.
    if (isRoundChanging.value && getFitKey(settings) === writtenFitKey) return;
    const isStale =
      formatAddress(settings) !== location.hash ||
      currentExample.value?.title !== getEntryExample()?.title;
    const isAwaitingFit = isStale && timedOutSettings.value !== settings && isFitPending.value;
    const isDelayed = isAwaitingFit || (isStale && (tokenCount.value < 1 || isAwaitingRetry.value));
    document.documentElement.toggleAttribute("data-link-waiting", isDelayed); // read by tests
    if (isAwaitingFit) {
      const timer = setTimeout(() => (timedOutSettings.value = settings), FIT_TIMEOUT_MS);
      return () => clearTimeout(timer);
    }
    if (isDelayed) return;
    if (isStale) untracked(() => writeHistory("replaceState", settings));
    if (!isAwaitingRetry.peek()) writtenFitKey = getFitKey(settings);
  });
  return () => {
    dispose();
    removeEventListener("hashchange", onHashChange);
  };
}
