// @vitest-environment happy-dom
import { beforeEach, expect, test } from "vitest";
import { clearBrowser, loadPage } from "./testPage";

beforeEach(clearBrowser);

const OWN_WORK = { data: "spiral", method: "forest", edits: "5000_1_1_0" };
const OWN_LINK = `#${new URLSearchParams(OWN_WORK)}`;
const EXAMPLE = { chapter: "bagging", title: "Example" };

const ACTIONS = {
  example: (page) => page.navigateToPreset({ data: "circles" }, EXAMPLE),
  lesson: (page) => page.navigateToPreset({ data: "xor", lesson: "xor", step: 1 }),
  lessonLink: (page) => page.openLink("#lesson=nudge"),
  change: (page) => page.updateSettings({ trees: page.setting.trees.value + 1 }),
  close: (page) => page.closeCard(),
  decline: (page) => page.declineReturn(),
  reload: () => {},
};

test.each([
  "example change example",
  "example change reload example reload",
  "lesson change close lesson",
  "lessonLink change example reload lesson",
  "example close change reload lesson",
  "example close decline example",
])("own work is restored after: %s", async (actions) => {
  let page = await loadPage(OWN_LINK);
  for (const action of actions.split(" ")) {
    if (action === "reload") page = await loadPage();
    ACTIONS[action](page);
  }
  page.returnToOwnWork();
  expect(page.explicitSettings.value).toEqual(OWN_WORK);
  expect(page.canReturnToOwnWork.value).toBe(false);
});

test("an example that the user continues from and changes becomes their own work", async () => {
  const page = await loadPage(OWN_LINK);
  for (const action of ["example", "close", "decline", "change", "lesson"]) ACTIONS[action](page);
  page.returnToOwnWork();
  expect(page.explicitSettings.value).toEqual({ data: "circles", trees: 101 });
});

test("a hand-built tree on the default data is own work", async () => {
  const page = await loadPage("#splits=1_0.5");
  ACTIONS.example(page);
  page.returnToOwnWork();
  expect(page.explicitSettings.value).toEqual({ splits: "1_0.5" });
});

test("closing the guide offers to return only if an example replaced the settings", async () => {
  const page = await loadPage(OWN_LINK);
  for (const action of ["example", "close"]) ACTIONS[action](page);
  expect(page.isLearnOpen.value).toBe(true);
  page.declineReturn();
  page.updateSettings({ guide: "cart" });
  page.closeCard();
  expect(page.isLearnOpen.value).toBe(false);
});
