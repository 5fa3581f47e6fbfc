import { signal } from "@preact/signals";
import { engineStatus } from "../rpc/client";

/** "ready" means that the service worker found every file in its caches. */
export type OfflineState = "off" | "saving" | "ready";

export const offlineState = signal<OfflineState>("off");
export const updateState = signal<"none" | "waiting" | "other-tabs">("none");

/** Chromium's offer to install the site. Other browsers have it in their own menus. */
interface InstallPrompt extends Event {
  prompt(): Promise<unknown>;
}
export const installPrompt = signal<InstallPrompt | null>(null);

let registration: ServiceWorkerRegistration | undefined;

/** Call once. Caching starts when the engine is ready, so that it never slows the first download. */
export function startOffline(): void {
  addEventListener("beforeinstallprompt", (event) => {
    event.preventDefault();
    installPrompt.value = event as InstallPrompt;
  });
  // No event reports that a cache was deleted, so verify whenever the user or the network returns.
  addEventListener("focus", registerServiceWorker);
  addEventListener("online", registerServiceWorker);
  document.addEventListener("visibilitychange", () => document.hidden || registerServiceWorker());
  registerServiceWorker();
}

export function showInstallPrompt(): void {
  installPrompt.value?.prompt();
  installPrompt.value = null;
}

/** Asks the waiting service worker to activate, and reloads once it has. */
export function applyUpdate(): void {
  navigator.serviceWorker.oncontrollerchange = () => location.reload();
  navigator.serviceWorker.onmessage = ({ data }) => {
    if (data !== "other-tabs") return;
    navigator.serviceWorker.oncontrollerchange = null;
    updateState.value = "other-tabs";
  };
  if (registration?.waiting) registration.waiting.postMessage("update");
  else location.reload();
}

/** Safe to repeat: it restores a registration that was cleared, and otherwise finds the old one. */
async function registerServiceWorker(): Promise<void> {
  try {
    if (!navigator.serviceWorker.controller) await waitForEngine();
    registration = await navigator.serviceWorker.register("sw.js");
    registration.onupdatefound = syncWithRegistration;
    syncWithRegistration();
  } catch {
    offlineState.value = "off"; // the lab runs without a service worker, so this needs no message
  }
}

function syncWithRegistration(): void {
  if (!registration) return;
  const { installing, waiting, active } = registration;
  const workers = [installing, waiting, active].filter((worker) => worker !== null);
  for (const worker of workers) worker.onstatechange = syncWithRegistration;
  if (waiting && active && updateState.value === "none") updateState.value = "waiting";
  if (active?.state === "activated") verifyCaches(active);
  else offlineState.value = workers.some(({ state }) => state !== "redundant") ? "saving" : "off";
}

async function verifyCaches(worker: ServiceWorker): Promise<void> {
  await waitForEngine();
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = ({ data }: MessageEvent<OfflineState>) => {
    offlineState.value = data;
    if (data !== "saving") port1.close();
  };
  worker.postMessage("verify", [port2]);
}

function waitForEngine(): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = engineStatus.subscribe(({ state }) => {
      if (state !== "ready") return;
      queueMicrotask(() => unsubscribe()); // the first call comes before `subscribe` returns
      resolve();
    });
  });
}
