import { expect, test } from "vitest";
import { runJob } from "./job";

function receiveMessages(...messages: unknown[]) {
  const port = { postMessage() {} } as unknown as MessagePort;
  const outcome = runJob(port, { source: "", entryPoint: "", input: "", timeoutMs: 1 }, {});
  for (const data of messages) port.onmessage?.({ data } as MessageEvent);
  return outcome;
}

test("a job that never ends times out and keeps its output", async () => {
  const outcome = await receiveMessages({ type: "output", text: "a" });
  expect(outcome).toMatchObject({ status: "timeout", output: "a" });
});

test.each([
  null,
  { type: "ok", text: {} },
  { type: "error", text: "null" },
  { type: "unavailable", text: "" },
])("the forged message %j is a crash", async (message) =>
  expect((await receiveMessages(message)).status).toBe("crashed"),
);

test("a forged line number is dropped", async () => {
  const text = JSON.stringify({ message: "m", traceback: "t", line: -1 });
  expect(await receiveMessages({ type: "error", text })).toMatchObject({ line: undefined });
});
