import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { CallEngine } from "./pool";

const LAPTOP = { hardwareConcurrency: 4, deviceMemory: 8, maxTouchPoints: 0 };
const SMALL_HEAP = 50e6;

let workers: MockWorker[];
let pool: typeof import("./pool");

class MockWorker {
  ready = Promise.resolve();
  terminate = vi.fn();
  runTask = vi.fn(async (payload: Uint8Array) => payload);
  constructor(readonly fail: () => void) {
    workers.push(this);
  }
}

/** A main worker with `taskCount` unclaimed tasks. */
function mockMainWorker(taskCount = 0) {
  let index = 0;
  const submitted: number[] = [];
  const call = async (name: string, request: { index: number }) => {
    if (name === "pool.submit_result") return submitted.push(request.index);
    const payload = new Uint8Array(1);
    return { task: index < taskCount ? { batchId: "a", index: index++, payload } : null };
  };
  return { call: call as unknown as CallEngine, submitted };
}

const countRunningWorkers = () => workers.filter((w) => !w.terminate.mock.calls.length).length;

beforeEach(async () => {
  workers = [];
  vi.useFakeTimers();
  vi.resetModules();
  vi.stubGlobal("navigator", LAPTOP);
  vi.doMock("./extraWorker", () => ({ ExtraWorker: MockWorker }));
  pool = await import("./pool");
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test.each([
  ["a laptop", {}, SMALL_HEAP, 3],
  ["one core", { hardwareConcurrency: 1 }, SMALL_HEAP, 0],
  ["a huge table", {}, 1000e6, 0],
  ["a small phone", { deviceMemory: 2 }, SMALL_HEAP, 0],
  ["a touch device of unknown memory", { deviceMemory: undefined, maxTouchPoints: 5 }, 0, 0],
  ["a desktop of unknown memory", { deviceMemory: undefined }, SMALL_HEAP, 2],
])("the worker limit for %s", (_, device, heapBytes, expected) => {
  expect(pool.getWorkerLimit({ ...LAPTOP, ...device }, heapBytes)).toBe(expected);
});

test("short work starts no worker, but uses those that are running", async () => {
  const { call, submitted } = mockMainWorker(4);
  pool.offerTasks(call, 0, SMALL_HEAP);
  expect(workers).toEqual([]);
  pool.offerTasks(mockMainWorker().call, 2, SMALL_HEAP);
  await vi.advanceTimersByTimeAsync(1);
  pool.offerTasks(call, 0, SMALL_HEAP);
  await vi.advanceTimersByTimeAsync(1);
  expect(submitted.sort()).toEqual([0, 1, 2, 3]);
  expect(workers.map((worker) => worker.runTask.mock.calls.length)).toEqual([2, 2]);
});

test("workers are terminated when the heap grows, and after the idle timeout", async () => {
  const { call } = mockMainWorker();
  pool.offerTasks(call, 9, SMALL_HEAP);
  expect(countRunningWorkers()).toBe(3);
  pool.offerTasks(call, 9, 500e6);
  await vi.advanceTimersByTimeAsync(59_000);
  expect(countRunningWorkers()).toBe(1);
  await vi.advanceTimersByTimeAsync(1000);
  expect(countRunningWorkers()).toBe(0);
});

test("a worker that keeps failing is not started again", () => {
  for (let attempt = 0; attempt < 5; attempt++) {
    pool.offerTasks(mockMainWorker().call, 1, SMALL_HEAP);
    workers[attempt]?.fail();
  }
  expect([workers.length, countRunningWorkers()]).toEqual([2, 0]);
});
