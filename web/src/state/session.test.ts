// @vitest-environment happy-dom
import { beforeEach, expect, test, vi } from "vitest";
import { clearBrowser, isUnloadBlocked, loadPage, throwSecurityError } from "./testPage";

beforeEach(clearBrowser);

test("a reload restores the undo and redo stacks", async () => {
  let page = await loadPage();
  page.addPoint(1, 1, 0);
  page.addPoint(2, 2, 1);
  page.undo();
  page = await loadPage();
  page.redo();
  expect(page.setting.edits.value).toBe("5000_1_1_0~5001_2_2_1");
  page.undo();
  page.undo();
  expect([page.setting.edits.value, page.canUndo.value]).toEqual(["", false]);
});

test("a reload restores changes that the address bar refused", async () => {
  let page = await loadPage("#trees=5");
  const replaceState = vi.spyOn(history, "replaceState").mockImplementation(throwSecurityError);
  page.addPoint(1, 1, 0);
  replaceState.mockRestore();
  page = await loadPage();
  expect(page.explicitSettings.value).toEqual({ trees: 5, edits: "5000_1_1_0" });
  expect(location.hash).toContain("edits=5000_1_1_0");
});

test("another link opens as given, and Undo returns to the saved work", async () => {
  await loadPage("#method=forest&edits=3");
  const page = await loadPage("#trees=5");
  expect(page.explicitSettings.value).toEqual({ trees: 5 });
  page.undo();
  expect(page.explicitSettings.value).toEqual({ method: "forest", edits: "3" });
});

test("sites under different paths have separate sessions", async () => {
  (await loadPage("/first/")).addPoint(1, 1, 0);
  expect((await loadPage("/second/")).canUndo.value).toBe(false);
  expect((await loadPage("/first/")).canUndo.value).toBe(true);
});

test("a history too large for storage keeps its newest steps", async () => {
  const edits = Array.from({ length: 5000 }, (_, id) => `${id}_1.25_-1.25_1`).join("~");
  let page = await loadPage(`#edits=${edits}`);
  for (let step = 1; step <= 20; step++) page.updateSettings({ noise: step / 100 });
  page = await loadPage();
  expect(page.undoHistory.value.undo.length).toBeLessThan(20);
  page.undo();
  expect(page.explicitSettings.value).toEqual({ edits, noise: 0.19 });
});

test("without storage, leaving is confirmed only if the address lacks some work", async () => {
  vi.stubGlobal("sessionStorage", { getItem: throwSecurityError, setItem: throwSecurityError });
  const page = await loadPage();
  page.addPoint(1, 1, 0);
  expect(isUnloadBlocked()).toBe(false);
  vi.spyOn(history, "replaceState").mockImplementation(throwSecurityError);
  page.addPoint(2, 2, 0);
  expect(isUnloadBlocked()).toBe(true);
});
