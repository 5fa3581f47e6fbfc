// @vitest-environment happy-dom
import { expect, test, vi } from "vitest";
import { getSavedCode, isCodeStorageDenied, saveCode } from "./savedCode";
import { getStorageKey } from "./storage";

test("another tab's edit is adopted, and leaves other code alone", () => {
  saveCode("a", "mine");
  saveCode("b", "old");
  localStorage.setItem(getStorageKey("code:b"), '"theirs"');
  dispatchEvent(new Event("storage"));
  expect([getSavedCode("a"), getSavedCode("b")]).toEqual(["mine", "theirs"]);
});

test("code that storage refuses stays in memory, and is reported", () => {
  saveCode("c", "stored");
  vi.stubGlobal("localStorage", { getItem: () => '"stored"' }); // setItem throws
  saveCode("c", "unsaved");
  dispatchEvent(new Event("storage"));
  expect([getSavedCode("c"), isCodeStorageDenied.value]).toEqual(["unsaved", true]);
  vi.unstubAllGlobals();
});
