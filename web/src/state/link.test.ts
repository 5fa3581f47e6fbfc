// @vitest-environment happy-dom
import { beforeEach, expect, test, vi } from "vitest";
import { LINK_VERSION } from "../generated/schema";
import { parseSettings } from "../utils/schema";
import { clearBrowser, loadPage } from "./testPage";

beforeEach(clearBrowser);

test("settings survive formatting and parsing", async () => {
  const { formatLink: linkFor, parseLink } = await loadPage();
  const settings = { data: "xor", edits: "3~5000_-1.5_2_1", test: true, versus: "forest,depth_2" };
  expect(parseSettings(parseLink(linkFor(settings)))).toEqual(settings);
});

test("a version 1 link keeps its depth and round", async () => {
  const page = await loadPage("#v=1&method=adaboost&depth=14&trees=9&round=4");
  expect(page.explicitSettings.value).toEqual({
    method: "adaboost",
    depth: 14,
    trees: 9,
    round: 4,
  });
});

test("the table key is in the address but not in a shared link", async () => {
  const { formatLink: linkFor, formatAddress } = await loadPage();
  const settings = { data: "table", table: "1-2" };
  expect(linkFor(settings)).toBe(`#v=${LINK_VERSION}&data=table`);
  expect(formatAddress(settings)).toBe(`#v=${LINK_VERSION}&data=table&table=1-2`);
});

test("a key that the engine rejects is reported and removed", async () => {
  const page = await loadPage();
  page.call.mockResolvedValueOnce({ depth: "“depth” is too large." });
  page.openLink("#depth=99&trees=5");
  await vi.waitUntil(() => !page.isValidatingLink.value);
  expect(page.explicitSettings.value).toEqual({ trees: 5 });
  expect(page.notices.value[0].message).toContain("“depth” is too large.");
});
