// @vitest-environment happy-dom
import { beforeEach, expect, test, vi } from "vitest";

vi.mock("../utils/assets", () => ({ workerUrl: "" }));
vi.mock("./serialization", () => ({ decodeMessage: (block) => block }));

let client: typeof import("./client");
let workers: FakeWorker[];

/** Starts at once, and answers every call. `tables` has each call's argument `table`. */
class FakeWorker {
  tables = [];
  terminate = vi.fn(() => {
    this.onmessage = undefined;
  });
  constructor() {
    workers.push(this);
  }
  postMessage(message) {
    const send = (data) => queueMicrotask(() => this.onmessage?.({ data }));
    if (message === "start") send({ type: "ready" });
    if (message.type !== "call") return;
    this.tables.push(`${message.name} ${JSON.parse(message.args).table}`);
    send({ type: "reply", id: message.id, block: { value: {}, done: true } });
  }
}

const open = (table) => client.callEngine("open", { table }, { replayKey: table });

beforeEach(async () => {
  workers = [];
  vi.useFakeTimers();
  vi.stubGlobal("Worker", FakeWorker);
  vi.resetModules();
  client = await import("./client");
  client.startEngine();
  await open("small");
  await open("first");
});

test("a deferred call is replayed only before a request that names it", async () => {
  client.restartEngine({ first: "first" });
  await open("second");
  expect(workers[0].terminate).toHaveBeenCalled();
  expect(workers[1].tables).toEqual(["open small", "open second"]);
  client.removeReplayedCall("second");
  await client.callEngine("fit", { table: "first" });
  expect(workers[2].tables).toEqual(["open small", "open first", "fit first"]);
});

test("a call that a pending request names is not deferred", async () => {
  const fit = client.callEngine("fit", { table: "first" });
  client.restartEngine({ first: "first" });
  await fit;
  expect(workers[1].tables).toEqual(["open small", "open first", "fit first"]);
});

test("closing a deferred table does not reopen it", async () => {
  client.restartEngine({ first: "first" });
  client.removeReplayedCall("first");
  await client.callEngine("close", { table: "first" });
  expect(workers.at(-1).tables).toEqual(["open small", "close first"]);
});
