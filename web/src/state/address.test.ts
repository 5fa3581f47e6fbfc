// @vitest-environment happy-dom
import { beforeEach, expect, test, vi } from "vitest";
import { clearBrowser, loadPage, throwSecurityError } from "./testPage";

beforeEach(clearBrowser);

test("no 30 s window has more than Safari's 100 writes, and the last change is written", async () => {
  const page = await loadPage();
  vi.useFakeTimers();
  const writeTimes = [];
  const replaceState = history.replaceState.bind(history);
  vi.spyOn(history, "replaceState").mockImplementation((...args) => {
    writeTimes.push(performance.now());
    replaceState(...args);
  });
  for (let seed = 1; seed <= 1200; seed++) {
    page.updateSettings({ seed });
    vi.advanceTimersByTime(50);
  }
  vi.advanceTimersByTime(500);
  expect(location.hash).toContain("seed=1200");
  const spans = writeTimes.slice(100).map((time, index) => time - writeTimes[index]);
  expect(spans.length).toBeGreaterThan(0);
  expect(Math.min(...spans)).toBeGreaterThan(30_000);
});

test("a write that throws is retried", async () => {
  const page = await loadPage();
  vi.useFakeTimers();
  vi.spyOn(history, "replaceState").mockImplementationOnce(throwSecurityError);
  page.updateSettings({ trees: 7 });
  expect(location.hash).toBe("");
  vi.advanceTimersByTime(5000);
  expect(location.hash).toContain("trees=7");
});

test("during playback an edit is written but a new round is not", async () => {
  const page = await loadPage();
  page.isPlaying.value = true;
  page.updateSettings({ round: 1 });
  expect(location.hash).toBe("");
  page.addPoint(1, 2, 0);
  expect(location.hash).toContain("edits=5000_1_2_0");
});
