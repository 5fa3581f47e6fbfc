"""From opening the page to a ready engine, beside stock Pyodide with stock numpy."""

import gzip
import shutil
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.harness import Options, format_ratio, print_table
from benchmarks.lab_server import serve_lab
from sitebuild.pyodide import PYODIDE
from sitebuild.runtime import read_engine_files
from sitebuild.static_server import StaticServer
from sitebuild.tools import REQUIREMENTS, download_wasm_wheels

# The same engine on an untouched runtime. The page draws nothing, which favours it a little.
STOCK_PAGE = '<script>new Worker("worker.js", { type: "module" })</script>'
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const engine = fetch("engine.zip").then((response) => response.arrayBuffer());
const pyodide = await loadPyodide({ packages: [new URL("NUMPY", import.meta.url).href] });
pyodide.runPython("import numpy.random");
postMessage({ fraction: 1 });
pyodide.unpackArchive(await engine, "zip");
pyodide.runPython("import boosting_lab.rpc.handlers.run, boosting_lab.rpc.dispatch");
postMessage("stock is ready");
"""
# Seconds from opening the page. The lab is ready only once its page says so.
TIMER_SCRIPT = """window.times = new Promise((resolve) => {
  let numpy;
  const stop = () => resolve([numpy, performance.now()].map((ms) => ms / 1000));
  new MutationObserver(() => document.documentElement.dataset.engine === "ready" && stop())
    .observe(document, { subtree: true, attributeFilter: ["data-engine"] });
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", ({ data }) => {
        if (data.fraction === 1) numpy = performance.now();
        if (data === "stock is ready") stop();
      });
    }
  };
});"""
MILESTONES = ("Page opened to numpy", "Page opened to engine")


def write_stock_site(directory: Path) -> None:
    shutil.copytree(PYODIDE, directory)
    download_wasm_wheels(REQUIREMENTS / "browser.txt", directory)
    with zipfile.ZipFile(directory / "engine.zip", "w", zipfile.ZIP_DEFLATED) as engine:
        for path, content in read_engine_files().items():
            engine.writestr(path, content)
    numpy = next(directory.glob("numpy-*.whl"))
    (directory / "index.html").write_text(STOCK_PAGE)
    (directory / "worker.js").write_text(STOCK_WORKER.replace("NUMPY", numpy.name))


def time_start(browser: Browser, url: str) -> list[float]:
    """Seconds to each milestone, in a new profile so that nothing is cached."""
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        page.add_init_script(TIMER_SCRIPT)
        page.goto(url)
        return list(page.evaluate("window.times"))


def measure_gzipped_size(site: Path, names: Iterable[str]) -> int:
    files = {site / (name or "index.html") for name in names}
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file())


def measure_first_picture_bytes(page: Page, site: Path, url: str) -> int:
    """Everything that the page fetches to draw its opening run, before it lets the worker start."""
    requested: list[str] = []
    page.add_init_script("Worker.prototype.postMessage = () => {}")
    page.on("request", lambda request: requested.append(request.url.removeprefix(url)))
    page.goto(url)
    page.wait_for_selector("html[data-engine=loading][data-run=done]")
    page.evaluate("document.fonts.ready.then(() => {})")
    return measure_gzipped_size(site, requested)


def run_benchmark(options: Options) -> None:
    if not options.browser:
        return
    with serve_lab() as (lab_server, browser), tempfile.TemporaryDirectory() as temporary_directory:
        stock = Path(temporary_directory) / "stock"
        write_stock_site(stock)
        with StaticServer(stock) as stock_server:
            # Interleaved, so that load on the machine affects both.
            durations = [
                [time_start(browser, host.url) for host in (lab_server, stock_server)]
                for _ in range(2 * options.repeats + 1)
            ]
            megabytes = [
                measure_gzipped_size(host.directory, host.requested_paths) / 1e6
                for host in (lab_server, stock_server)
            ]
            first_picture = measure_first_picture_bytes(
                browser.new_page(), lab_server.directory, lab_server.url
            )
    rows = {
        f"{milestone}, s": list(seconds)
        for milestone, seconds in zip(MILESTONES, np.median(durations, axis=0).T, strict=True)
    }
    rows["Until the engine is ready, MB gzipped"] = megabytes
    table = [[name, f"{a:.2f}", f"{b:.2f}", format_ratio(b / a)] for name, (a, b) in rows.items()]
    table.append(["Until the first picture, kB gzipped", f"{first_picture / 1e3:.0f}", "", ""])
    print_table("Start", ["", "Boosting Lab", "Stock Pyodide and numpy", "Ratio"], table)
