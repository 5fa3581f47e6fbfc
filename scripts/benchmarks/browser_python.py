"""The checkout's Python, running in the site's own Pyodide and numpy in a Chromium worker."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from sitebuild.chromium import find_chromium
from sitebuild.pyodide import PYODIDE
from sitebuild.runtime import Runtime
from sitebuild.static_server import StaticServer
from sitebuild.tools import ROOT, install_node_packages

WORKER = """
import { loadPyodide } from "./pyodide/pyodide.mjs";
const ready = loadPyodide().then(async (pyodide) => {
  const archive = await (await fetch("packages.tar")).arrayBuffer();
  pyodide.unpackArchive(archive, "tar", { extractDir: "/lib/python3.14/site-packages" });
  return pyodide;
});
onmessage = ({ data }) =>
  ready
    .then((pyodide) => postMessage({ value: pyodide.runPython(data) }))
    .catch((error) => postMessage({ error: String(error) }));
"""
RUN_PYTHON_SCRIPT = """(code) => new Promise((resolve, reject) => {
  window.worker ??= new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.value));
  worker.onerror = () => reject("The worker did not start.");
  worker.postMessage(code);
})"""


@contextmanager
def start_browser_python() -> Iterator[Callable[[str], str]]:
    """A function that runs code there, and returns the string that its last line gives."""
    install_node_packages()
    with tempfile.TemporaryDirectory() as temporary_directory:
        site, packages = Path(temporary_directory, "site"), Path(temporary_directory, "packages")
        shutil.copytree(PYODIDE, site / "pyodide")
        shutil.copytree(Runtime().library.wheels, packages)
        for package in (ROOT / "py" / "boosting_lab", ROOT / "scripts" / "benchmarks"):
            shutil.copytree(package, packages / package.name)
        shutil.make_archive(str(site / "packages"), "tar", packages)
        (site / "worker.js").write_text(WORKER)
        (site / "index.html").write_text("<!doctype html><title>Benchmark</title>")
        with StaticServer(site) as server, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium())
            page = browser.new_page()
            page.goto(server.url)
            yield lambda code: str(page.evaluate(RUN_PYTHON_SCRIPT, code))
            browser.close()
