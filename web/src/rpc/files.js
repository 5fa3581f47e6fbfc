// Plain JavaScript, because the build's Node scripts start Pyodide with it too.

export const STDLIB = "lib/python3.14";
const FILE_MODE = 0o100666; // a regular file that anyone may read and write
const NO_BYTES = new Uint8Array();

/**
 * Puts the files of an archive into Pyodide's file system, without copying their bytes.
 * @param {import("pyodide").PyodideInterface["FS"]} fileSystem
 * @param {{ name: string, data?: Uint8Array }[]} files
 * @returns {{ usedBytes: number }[]} Their nodes in the file system.
 */
export function writeFiles(fileSystem, files) {
  const directories = new Map();
  return files.map(({ name, data = NO_BYTES }) => {
    const path = `/${name.slice(0, name.lastIndexOf("/"))}`;
    if (!directories.has(path)) {
      fileSystem.mkdirTree(path);
      directories.set(path, fileSystem.lookupPath(path, {}).node);
    }
    // writeFile would resolve the whole path several times, which takes ten times as long.
    const directory = directories.get(path);
    const fileName = name.slice(path.length);
    const node =
      directory.contents[fileName] ?? directory.node_ops.mknod(directory, fileName, FILE_MODE, 0);
    return Object.assign(node, { contents: data, usedBytes: data.length });
  });
}
