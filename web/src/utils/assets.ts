// The build writes in the hashed names. Every bundled script sits beside these files.
declare const WORKER_FILE: string;
declare const OPENING_FILE: string;

export const workerUrl = new URL(WORKER_FILE, import.meta.url).href;
export const defaultRunUrl = new URL(OPENING_FILE, import.meta.url).href;
