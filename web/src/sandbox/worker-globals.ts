/** Removes globals from a sandbox worker. It has no other realm from which to get them back. */

// The workers share the frame's opaque origin, so this is the one channel between two of them.
Reflect.deleteProperty(self, "BroadcastChannel");
// A nested worker would have all of these again.
Reflect.deleteProperty(self, "Worker");
// Pyodide calls this to detect a classic worker, and refuses to run in one.
Object.assign(self, { importScripts: undefined });
