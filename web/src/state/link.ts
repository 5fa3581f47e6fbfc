/** Converting between settings and URL fragments, and opening a fragment. */

import { batch, signal } from "@preact/signals";
import { LINK_VERSION, SCHEMA } from "../generated/schema";
import { callEngine } from "../rpc/client";
import {
  isApplicable,
  isKey,
  isOptionAvailable,
  type Key,
  type PartialSettings,
  parseSettings,
  resolveSettings,
} from "../utils/schema";
import { type Example, mergeSettings } from "./document";
import { migrateLink } from "./migrations";
import { notices, showNotice } from "./notices";
import { commitDocument, isPlaying, labDocument, replaceSettings } from "./settings";

/** True until the engine has validated the link that was opened. */
export const isValidatingLink = signal(false);

/** The fragment, including `#`, that opens these settings. It omits private settings. */
export function formatLink(given: PartialSettings): string {
  const settings = resolveSettings(given);
  const parameters = new URLSearchParams({ v: String(LINK_VERSION) });
  for (const key of Object.keys(SCHEMA) as Key[]) {
    const value = given[key];
    if (value === undefined || value === "" || SCHEMA[key].private) continue;
    if (!isApplicable(key, settings) && key === "edits") continue;
    if (!isOptionAvailable(key, value, settings)) continue;
    parameters.set(key, String(typeof value === "boolean" ? Number(value) : value));
  }
  return `#${parameters.toString().replaceAll("%7E", "~").replaceAll("%2C", ",")}`;
}

/** The fragment for the address bar. It adds the files' keys, which only this browser knows. */
export function formatAddress(given: PartialSettings): string {
  const { table, testfile } = resolveSettings(given);
  const keys = new URLSearchParams({ table, ...(testfile && { testfile }) });
  return formatLink(given) + (table && `&${keys}`);
}

/** The keys and unvalidated values of a fragment, migrated to the current link version. */
export const parseLink = (fragment: string) =>
  migrateLink(Object.fromEntries(new URLSearchParams(fragment.slice(1))));

/** The engine's error message for each invalid key. */
export const checkSettings = (settings: object, abortSignal?: AbortSignal) =>
  callEngine("settings.validate_settings", { settings: { ...settings } }, { signal: abortSignal });

/** Opens a link at once, without waiting for the engine to validate it. */
export function openLink(fragment: string, example?: Example): void {
  batch(() => {
    notices.value = [];
    isPlaying.value = false;
    replaceSettings(parseSettings(parseLink(fragment)), example);
    validateLink(fragment);
  });
}

let validation = new AbortController();

/** Reports the keys of `fragment` that the engine rejects, and removes them from the document. */
export async function validateLink(fragment: string): Promise<void> {
  validation.abort();
  validation = new AbortController();
  isValidatingLink.value = fragment.length > 1;
  if (!isValidatingLink.peek()) return;
  const parameters = parseLink(fragment);
  const errors = await checkSettings(parameters, validation.signal);
  const linkSettings = parseSettings(parameters);
  batch(() => {
    for (const [key, message] of Object.entries(errors)) {
      showNotice(`In this link, ${message} The rest of the link was opened without it.`);
      const current = labDocument.peek();
      if (isKey(key) && current.settings[key] === linkSettings[key]) {
        const settings = mergeSettings(current.settings, { [key]: undefined });
        commitDocument({ ...current, settings });
      }
    }
    isValidatingLink.value = false;
  });
}
