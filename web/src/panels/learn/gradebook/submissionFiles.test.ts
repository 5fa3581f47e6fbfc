import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readSubmissionFiles } from "./submissionFiles";

const createFile = (path: string, content: string | Uint8Array, lastModified = 0) => ({
  path,
  file: new File([content as BlobPart], path, { lastModified }),
});

test("an archive is flattened, without directories and system files", async () => {
  const archive = zipSync({
    Zoë_17_assignsubmission_file: { "work.txt": strToU8("\ufeffone") },
    "__MACOSX/._work.txt": strToU8("metadata"),
    "own.ZIP": zipSync({ "a.json": strToU8("two") }),
  });
  expect(await readSubmissionFiles([createFile("class.zip", archive)])).toEqual([
    { path: "class.zip/Zoë_17_assignsubmission_file/work.txt", text: "one" },
    { path: "class.zip/own.ZIP/a.json", text: "two" },
  ]);
});

test("a damaged or oversized file is named, and the others are read, oldest first", async () => {
  const archive = zipSync({
    "broken.zip": strToU8("not an archive, whatever its name"),
    "large.json": new Uint8Array(500_001),
    "good.json": strToU8("good"),
  });
  const contents = await readSubmissionFiles([
    createFile("late.json", "late", 2),
    createFile("cut.zip", archive.slice(0, 50), 1),
    createFile("class.zip", archive),
  ]);
  expect(contents.map(({ path, text, problem }) => [path, problem ?? text])).toEqual([
    ["class.zip/broken.zip", expect.stringContaining("damaged")],
    ["class.zip/large.json", expect.stringContaining("500 kB")],
    ["class.zip/good.json", "good"],
    ["cut.zip", expect.stringContaining("damaged")],
    ["late.json", "late"],
  ]);
});
