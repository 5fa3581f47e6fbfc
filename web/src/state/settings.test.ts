// @vitest-environment happy-dom
import { beforeEach, describe, expect, test } from "vitest";
import { clearBrowser, loadPage } from "./testPage";

beforeEach(clearBrowser);

const EDITS = "3~4_1_1_1~5000_2_2_0";

describe("the hand-built tree", () => {
  const splits = "1_0~L2_0";

  test("survives a new seed and edited points, and each change is an undo step", async () => {
    const page = await loadPage(`#splits=${splits}`);
    page.changeSeed(2);
    page.updateSettings({ edits: "3" });
    page.updateSettings({ splits: "1_0" });
    page.undo();
    expect(page.explicitSettings.value).toEqual({ seed: 2, edits: "3", splits });
  });

  test.each(["replaceData", "updateSettings"] as const)(
    "is removed with an Undo notice when %s selects other data",
    async (action) => {
      const page = await loadPage(`#splits=${splits}`);
      page[action]({ data: "xor" });
      expect(page.explicitSettings.value).toEqual({ data: "xor" });
      const [notice] = page.notices.value;
      expect(notice.message).toContain("the hand-built tree");
      page.undoThrough(notice.undoEntry);
      expect(page.explicitSettings.value).toEqual({ splits });
    },
  );

  test("is saved as the user's own work when a lesson opens", async () => {
    const page = await loadPage(`#splits=${splits}`);
    page.replaceSettings({ lesson: "xor" });
    expect(page.labDocument.value.ownWork?.settings).toEqual({ splits });
  });
});

test("alpha is cleared with its data set and restored by Undo, but outlives an undone edit", async () => {
  const page = await loadPage("#method=tree&alpha=0.1");
  page.replaceData({ data: "xor" });
  expect(page.explicitSettings.value.alpha).toBeUndefined();
  page.undo();
  expect(page.explicitSettings.value.alpha).toBe(0.1);
  page.updateSettings({ edits: "3" });
  page.updateSettings({ alpha: 0.2 });
  page.undo();
  expect(page.explicitSettings.value).toEqual({ method: "tree", alpha: 0.2 });
});

describe("edits", () => {
  test("selecting the current data set changes nothing", async () => {
    const page = await loadPage(`#edits=${EDITS}`);
    page.replaceData({ task: "classification", data: "moons" });
    expect(page.explicitSettings.value).toEqual({ edits: EDITS });
    expect(page.canUndo.value).toBe(false);
  });

  test("a new seed keeps added points and reports the other edits", async () => {
    const page = await loadPage(`#edits=${EDITS}`);
    page.changeSeed(2);
    expect(page.explicitSettings.value).toEqual({ seed: 2, edits: "5000_2_2_0" });
    page.changeSeed(3);
    const [notice] = page.notices.value;
    expect(notice.message).toContain("Removed 2 edits");
    page.undoThrough(notice.undoEntry);
    expect(page.explicitSettings.value).toEqual({ edits: EDITS });
    expect(page.notices.value).toEqual([]);
  });

  test("a new task reports the removed edits", async () => {
    const page = await loadPage(`#edits=${EDITS}`);
    page.replaceData({ task: "regression", data: undefined });
    expect(page.setting.edits.value).toBe("");
    expect(page.notices.value[0].message).toContain("3 edits");
  });
});

describe("undo", () => {
  test("undoing an edit keeps the current method", async () => {
    const page = await loadPage("#method=tree");
    page.addPoint(1, 1, 0);
    page.updateSettings({ method: "forest" });
    page.undo();
    expect(page.explicitSettings.value).toEqual({ method: "forest" });
  });

  test("undoing an opened experiment restores every setting but the theme", async () => {
    const page = await loadPage("#method=forest&trees=7&round=3");
    page.replaceSettings({ method: "adaboost", depth: 2 });
    page.updateSettings({ theme: "dark" });
    page.undo();
    expect(page.explicitSettings.value).toEqual({
      method: "forest",
      trees: 7,
      round: 3,
      theme: "dark",
    });
    page.redo();
    expect(page.explicitSettings.value).toEqual({ method: "adaboost", depth: 2, theme: "dark" });
  });
});

describe("a pinned round", () => {
  test.each([
    [{ method: "forest" }, -1],
    [{ noise: 0.5 }, -1],
    [{ versus: "bagging" }, -1],
    [{ trees: 50, round: 4 }, 4],
    [{ trees: 100 }, 4],
    [{ edits: "3" }, 4],
    [{ panel: "tree" }, 4],
  ])("after %j is %i", async (changes, expectedRound) => {
    const page = await loadPage("#round=4&versus=forest");
    page.updateSettings(changes);
    expect(page.setting.round.value).toBe(expectedRound);
  });

  test("is kept during playback", async () => {
    const page = await loadPage("#round=4");
    page.isPlaying.value = true;
    page.updateSettings({ depth: 2 });
    expect(page.setting.round.value).toBe(4);
  });
});

describe("depth and rate", () => {
  test("are kept per method family, also across a reload", async () => {
    let page = await loadPage("#method=tree&depth=14&leaf=5");
    page.updateSettings({ method: "forest" });
    expect(page.setting.depth.value).toBe(14);
    page.updateSettings({ method: "adaboost" });
    expect(page.settings.value).toMatchObject({ depth: 1, leaf: 5 });
    page.updateSettings({ rate: 2 });
    page.updateSettings({ method: "gradient" });
    expect(page.settings.value).toMatchObject({ depth: 3, rate: 0.1 });
    page = await loadPage();
    page.updateSettings({ method: "bagging" });
    expect(page.setting.depth.value).toBe(14);
    page.updateSettings({ method: "adaboost" });
    expect(page.setting.rate.value).toBe(2);
  });

  test("carry over to the method that a lesson step asks for", async () => {
    const page = await loadPage("#method=forest&depth=2");
    page.lessonGoalMethod.value = "adaboost";
    page.updateSettings({ method: "adaboost" });
    expect(page.setting.depth.value).toBe(2);
  });
});
