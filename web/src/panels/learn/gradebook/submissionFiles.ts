/** Reads what the teacher dropped (files, directories and zip archives) as a flat list of texts. */

import { type UnzipFileInfo, unzipSync } from "fflate";

/** Mirrors lessons/submission.py, so that an oversized file is rejected before it is loaded. */
const MAX_SUBMISSION_BYTES = 500_000;
const MAX_ARCHIVE_BYTES = 256_000_000;
const MAX_ARCHIVE_ENTRIES = 5000;
/** The platform's archive may hold a student's own, which holds little else than the submission. */
const MAX_NESTED_ARCHIVE_ENTRIES = 20;

/** Metadata that macOS and Windows add to directories and archives. */
const SYSTEM_FILE = /(^|\/)(__MACOSX\/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/;

export interface FileContent {
  /** With the directories and archives that contain it, which often name the uploader. */
  path: string;
  text: string;
  /** Why the file could not be read. `text` is then empty. */
  problem?: string;
}

export interface DroppedFile {
  path: string;
  file: File;
}

const isArchive = (path: string) => /\.zip$/i.test(path);
const rejectFile = (path: string, problem: string): FileContent[] => [{ path, text: "", problem }];
const rejectOversizedFile = (path: string, maxBytes: number) =>
  rejectFile(path, `The file is over the limit of ${maxBytes / 1000} kB.`);

/** Oldest first, so that a student's latest file is the last one added. */
export async function readSubmissionFiles(files: DroppedFile[]): Promise<FileContent[]> {
  const sorted = files
    .filter(({ path }) => !SYSTEM_FILE.test(path))
    .sort((first, second) => first.file.lastModified - second.file.lastModified);
  return (await Promise.all(sorted.map(readFile))).flat();
}

async function readFile({ path, file }: DroppedFile): Promise<FileContent[]> {
  const maxBytes = isArchive(path) ? MAX_ARCHIVE_BYTES : MAX_SUBMISSION_BYTES;
  if (file.size > maxBytes) return rejectOversizedFile(path, maxBytes);
  try {
    return decodeFile(path, new Uint8Array(await file.arrayBuffer()), 0);
  } catch (error) {
    return rejectFile(path, `The file is damaged or unreadable: ${(error as Error).message}.`);
  }
}

/** `depth` is the number of archives that contain the file. */
function decodeFile(path: string, bytes: Uint8Array, depth: number): FileContent[] {
  if (!isArchive(path) || depth > 1) return [{ path, text: new TextDecoder().decode(bytes) }];
  const entries = listEntries(bytes);
  const maxCount = depth ? MAX_NESTED_ARCHIVE_ENTRIES : MAX_ARCHIVE_ENTRIES;
  if (!entries.length || entries.length > maxCount) {
    return rejectFile(path, `The archive has ${entries.length} files, not 1 to ${maxCount}.`);
  }
  return entries.flatMap((entry) => {
    const entryPath = `${path}/${entry.name}`;
    if (entry.originalSize > MAX_SUBMISSION_BYTES)
      return rejectOversizedFile(entryPath, MAX_SUBMISSION_BYTES);
    try {
      return decodeFile(entryPath, extractEntry(bytes, entry), depth + 1);
    } catch (error) {
      return rejectFile(entryPath, `The file is damaged: ${(error as Error).message}.`);
    }
  });
}

/** Entries are identified by index, since an archive may repeat a name. */
type ArchiveEntry = UnzipFileInfo & { index: number };

function listEntries(archive: Uint8Array): ArchiveEntry[] {
  const entries: ArchiveEntry[] = [];
  unzipSync(archive, {
    filter(entry) {
      entries.push({ ...entry, index: entries.length });
      return false;
    },
  });
  return entries.filter(({ name }) => !name.endsWith("/") && !SYSTEM_FILE.test(name));
}

/** One entry at a time, so that a damaged one does not lose the others. */
function extractEntry(archive: Uint8Array, entry: ArchiveEntry): Uint8Array {
  let index = 0;
  return unzipSync(archive, { filter: () => index++ === entry.index })[entry.name];
}

/** Call it during the `drop` event, after which `dataTransfer` is empty. */
export async function listDroppedFiles(dataTransfer: DataTransfer): Promise<DroppedFile[]> {
  const lists = [...dataTransfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) return listEntryFiles(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(lists)).flat();
}

async function listEntryFiles(entry: FileSystemEntry): Promise<DroppedFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: DroppedFile[] = [];
  for (;;) {
    // Each call returns the next batch: at most 100 entries in Chromium.
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!children.length) return files;
    files.push(...(await Promise.all(children.map(listEntryFiles))).flat());
  }
}
