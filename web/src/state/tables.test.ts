// @vitest-environment happy-dom
import { beforeEach, expect, test, vi } from "vitest";
import { clearBrowser, isUnloadBlocked, loadPage, throwSecurityError } from "./testPage";

beforeEach(clearBrowser);

const createFile = (name, text = "a,b\n1,x\n", options = {}) => ({
  name,
  bytes: new TextEncoder().encode(text),
  options,
});
const FILE = createFile("air.csv", "a,b\n-200,x\n", { missing: ["-200"] });
const CHOICES = { task: "regression", target: 1, columns: "NC", x: 2 };

async function useTable(page, file, choices = {}) {
  const { key } = await page.openFile(file);
  page.replaceData({ data: "table", table: key, ...choices });
  await vi.waitUntil(() => page.findTableRecord(key), { interval: 1 });
  await page.refreshFileRecords();
  return key;
}

async function getActiveFile(page) {
  await vi.waitUntil(() => !page.isTableLoading.value, { interval: 1 });
  return page.getOpenTable(page.settings.value);
}

test("a reload reopens the table with its options and choices", async () => {
  await useTable(await loadPage(), FILE, CHOICES);
  expect(isUnloadBlocked()).toBe(false);
  const page = await loadPage();
  expect(page.isTableLoading.value).toBe(true);
  expect(await getActiveFile(page)).toMatchObject(FILE);
  expect(page.settings.value).toMatchObject(CHOICES);
});

test("each table has its own choices", async () => {
  const page = await loadPage();
  const key = await useTable(page, FILE, CHOICES);
  const otherKey = await useTable(page, createFile("other.csv"), { task: "classification" });
  expect(page.explicitSettings.value).toEqual({
    data: "table",
    table: otherKey,
    task: "classification",
  });
  page.selectStoredTable(key);
  expect(page.explicitSettings.value).toEqual({ data: "table", table: key, ...CHOICES });
});

test.each(["", "&table=1-2", "&table=constructor"])(
  "another user's link (%s) opens no stored table",
  async (tableKey) => {
    await useTable(await loadPage(), FILE, CHOICES);
    const page = await loadPage(`#data=table&target=2&columns=CC${tableKey}`);
    expect(await getActiveFile(page)).toBeUndefined();
  },
);

test("another site on the origin does not find the table", async () => {
  await useTable(await loadPage(), FILE);
  expect(await getActiveFile(await loadPage(`/other/${location.hash}`))).toBeUndefined();
});

test("a file is stored once, however often it is read", async () => {
  const page = await loadPage();
  await useTable(page, FILE);
  await useTable(page, createFile("air.csv", "a,b\n-200,x\n"));
  expect(page.fileRecords.value).toHaveLength(1);
  await useTable(page, createFile("air.csv", "a,b\n-300,x\n"));
  expect(page.fileRecords.value).toHaveLength(2);
});

test("an evicted table is reopened when it is selected", async () => {
  const page = await loadPage();
  const key = await useTable(page, FILE);
  for (const name of "abcd") await useTable(page, createFile(name));
  expect(page.openTables.value.has(key)).toBe(false);
  page.selectStoredTable(key);
  expect(await getActiveFile(page)).toMatchObject(FILE);
});

test("a removed table is gone from storage and from Undo", async () => {
  let page = await loadPage();
  await useTable(page, FILE);
  page.removeStoredFile(page.fileRecords.value[0]);
  await page.refreshFileRecords();
  expect(page.setting.data.value).toBe("moons");
  page = await loadPage();
  page.undo();
  expect(await getActiveFile(page)).toBeUndefined();
  expect(page.fileRecords.value).toEqual([]);
});

test("without IndexedDB the table stays in memory and leaving is confirmed", async () => {
  vi.spyOn(indexedDB, "open").mockImplementation(throwSecurityError);
  const page = await loadPage();
  const key = await useTable(page, FILE);
  expect(page.notices.value[0].message).toContain("air.csv could not be stored");
  expect(isUnloadBlocked()).toBe(true);
  page.closeFile(key);
  expect(await getActiveFile(page)).toMatchObject(FILE);
});

test("the prediction input belongs to its data set and survives a reload", async () => {
  let page = await loadPage("#data=penguins");
  page.setPredictionInput(FILE);
  page.setPredictionInput({ ...FILE, options: { sheet: "2" } });
  await page.refreshFileRecords();
  page.replaceData({ data: "cancer" });
  page = await loadPage();
  await page.refreshFileRecords();
  expect(page.predictionInput.value).toBeUndefined();
  page.undo();
  await vi.waitUntil(() => page.predictionInput.value, { interval: 1 });
  expect(page.predictionInput.value).toEqual({ ...FILE, options: { sheet: "2" } });
  page.removeStoredFile(page.fileRecords.value[0]);
  await page.refreshFileRecords();
  expect([page.predictionInput.value, page.fileRecords.value]).toEqual([undefined, []]);
});
