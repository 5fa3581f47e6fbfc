// Runs a Python script in Pyodide. The job is written by scripts/sitebuild/pyodide.py.
import { readFileSync } from "node:fs";
import { parseTarGzip } from "nanotar";
import { loadPyodide } from "pyodide";
import { writeFiles } from "../src/rpc/files.js";

const job = JSON.parse(process.argv[2]);
const archives = await Promise.all(job.archives.map((path) => parseTarGzip(readFileSync(path))));
const pyodide = await loadPyodide({
  stdLibURL: job.stdlib,
  env: job.env,
  fsInit: async (fileSystem) => writeFiles(fileSystem, archives.flat()),
});
for (const [inside, outside] of Object.entries(job.mounts)) pyodide.mountNodeFS(inside, outside);
pyodide.FS.chdir("/checkout");

const runScript = pyodide.runPython(`
import sys, traceback

sys.path_importer_cache.clear()  # the mounts are newer than the interpreter

def run_script(argv):
    sys.argv = list(argv)
    try:
        with open(sys.argv[0], "rb") as file:
            exec(compile(file.read(), sys.argv[0], "exec"), globals())
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return int(bool(stop.code))
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0

run_script
`);
process.exitCode = runScript(job.argv);
