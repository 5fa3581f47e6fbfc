/** JSON in Web Storage, which may be denied or full, under keys that are specific to this site. */

type StorageName = "localStorage" | "sessionStorage";

/** Sites on one origin share their storage, as all of an owner's GitHub Pages sites do. */
export const getStorageKey = (name: string): string =>
  `boosting-lab:${name}:${new URL(".", location.href).pathname}`;

export const isFramed = (): boolean => window.parent !== window;

/** The value under `key`, or undefined if it is absent, unreadable or not JSON. */
export function readJson(storageName: StorageName, key: string): unknown {
  try {
    return JSON.parse(window[storageName].getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

/** Returns false if storage is denied or full. */
export function writeJson(storageName: StorageName, key: string, value: unknown): boolean {
  try {
    window[storageName].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Random, so that neither a host page nor another user's link can name a stored item. */
export const createRandomId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");
