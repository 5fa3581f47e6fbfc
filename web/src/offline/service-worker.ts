// Caches one complete version of the site, and serves it until the next is complete too.
import { cacheNames, clientsClaim, setCacheNameDetails } from "workbox-core";
import { getCacheKeyForURL, type PrecacheEntry, precacheAndRoute } from "workbox-precaching";
import { registerRoute, setCatchHandler } from "workbox-routing";
import { NetworkFirst } from "workbox-strategies";
import type { OfflineState } from "./state";

declare const self: ServiceWorkerGlobalScope;
/** Defined by scripts/sitebuild/precache.py. */
declare const SITE_FILES: PrecacheEntry[];

const LESSONS_URL = new URL("lessons.json", self.registration.scope).href;
const LESSONS_TIMEOUT_SECONDS = 3;

// Workbox appends the scope to each cache name, so two labs on one origin have separate caches.
setCacheNameDetails({ prefix: "boosting-lab" });
// Course platforms add query strings of their own.
precacheAndRoute(SITE_FILES, { ignoreURLParametersMatching: [/.*/] });
// An uncached index.html fails its integrity check after a new deploy. Serve the new one.
setCatchHandler(({ request }) => fetch(request));
clientsClaim();

/** A teacher's lessons change between versions of the site, so they are not precached. */
const lessonsStrategy = new NetworkFirst({
  networkTimeoutSeconds: LESSONS_TIMEOUT_SECONDS,
  fetchOptions: { cache: "no-cache" }, // GitHub Pages allows ten minutes of HTTP caching
  plugins: [{ fetchDidSucceed: async ({ response }) => requireOk(response) }],
});
registerRoute(LESSONS_URL, lessonsStrategy);

self.addEventListener("message", (event) => {
  if (event.data === "update") event.waitUntil(activateIfOnlyTab(event));
  if (event.data === "verify") event.waitUntil(verifyCaches(event));
});

/** Downloads whatever the caches lack, and reports each state on the message's port. */
async function verifyCaches(event: ExtendableMessageEvent): Promise<void> {
  const reportState = (state: OfflineState) => event.ports[0].postMessage(state);
  try {
    const missingFiles = await findMissingFiles();
    if (missingFiles.length) {
      reportState("saving");
      await Promise.all(missingFiles.map(cacheFile));
    }
    await Promise.all(lessonsStrategy.handleAll({ event, request: LESSONS_URL }));
    const hasLessons = await caches.match(LESSONS_URL, { cacheName: cacheNames.runtime });
    reportState(hasLessons && !(await findMissingFiles()).length ? "ready" : "off");
  } catch {
    reportState("off"); // no network, or no room: the page verifies again later
  }
}

async function findMissingFiles(): Promise<PrecacheEntry[]> {
  const cache = await caches.open(cacheNames.precache);
  const cachedKeys = new Set((await cache.keys()).map(({ url }) => url));
  return SITE_FILES.filter(({ url }) => !cachedKeys.has(getCacheKey(url)));
}

async function cacheFile({ url, revision, integrity }: PrecacheEntry): Promise<void> {
  const response = await fetch(url, { integrity, cache: revision ? "reload" : "default" });
  requireOk(response);
  const cache = await caches.open(cacheNames.precache);
  // A navigation rejects a redirected response, and some hosts redirect index.html to "./".
  await cache.put(getCacheKey(url), new Response(response.body, response));
}

function getCacheKey(url: string): string {
  return getCacheKeyForURL(url) ?? url;
}

function requireOk(response: Response): Response {
  if (!response.ok) throw new Error(`${response.url} returned status ${response.status}.`);
  return response;
}

/** Activating deletes the old version's files, which another open tab may still need. */
async function activateIfOnlyTab(event: ExtendableMessageEvent): Promise<void> {
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const labTabs = windows.filter(({ url }) => isLabUrl(new URL(url)));
  if (labTabs.length > 1) event.source?.postMessage("other-tabs");
  else await self.skipWaiting();
}

function isLabUrl({ origin, pathname }: URL): boolean {
  return `${origin}${pathname}`.replace(/index\.html$/, "") === self.registration.scope;
}
