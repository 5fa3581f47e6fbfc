"""The memory that the largest allowed settings take in the page. The limit is 500 MB."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page, Route

from benchmarks.harness import Options, print_table
from benchmarks.lab_server import serve_lab

LIMIT_MB = 500
DONE = "html[data-engine=ready][data-run=done]"
LARGEST = "points=5000&noise=1&trees=1000&depth=20"
CASES = [
    f"data={data}&method={method}"
    for data in ("chirp", "three")
    for method in ("bagging", "forest", "adaboost", "gradient")
]
# At a low rate, boosting neither stops early nor runs out of mistakes to split on.
CASES += [
    f"data={data}&method={method}&rate=0.01"
    for data in ("chirp", "three")
    for method in ("adaboost", "gradient")
]
CASES.append("data=chirp&method=bagging&panel=compare&versus=forest,trees_1000,depth_20")
# How each file is written: its delimiter and its encoding.
FILES = {
    "a CSV": [(",", "utf-8")],
    "space-aligned text": [(" ", "utf-8")],
    "a Windows code page": [(";", "cp1252")],
    "four files in turn": [(delimiter, "utf-8") for delimiter in ", ;\t"],
    "two files, then a code page": [(",", "utf-8"), (",", "utf-8"), (";", "cp1252")],
}

# Put before the worker's script. The page has no need of Python's heap, so it does not expose it.
EXPOSE_HEAP_SCRIPT = """{
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (source, imports) => {
    const result = await instantiate(source, imports);
    self.heap = imports.env.memory ?? result.instance.exports.memory;
    self.libc = result.instance.exports;
    return result;
  };
}"""

# The eighth of the ten counts that C's mallinfo gives is the bytes in use.
HEAP_BYTES = """() => {
  const counts = libc.malloc(40);
  libc.mallinfo(counts);
  const inUse = new Uint32Array(heap.buffer, counts, 10)[7];
  libc.free(counts);
  return [heap.buffer.byteLength, inUse];
}"""


@dataclass(frozen=True)
class Memory:
    worker: float  # MB of WebAssembly heap, which never shrinks, so this is its peak
    in_use: float  # MB of that heap that is allocated now
    page: float  # MB of live objects, arrays and DOM nodes, after collecting garbage


def expose_worker_heap(page: Page) -> None:
    """Call before opening the lab."""

    def prepend_script(route: Route) -> None:
        response = route.fetch()
        route.fulfill(response=response, body=EXPOSE_HEAP_SCRIPT + response.text())

    page.route("**/assets/worker-*.js", prepend_script)


def measure_memory(page: Page) -> Memory:
    tools = page.context.new_cdp_session(page)
    tools.send("HeapProfiler.collectGarbage")
    usage = tools.send("Runtime.getHeapUsage")
    tools.detach()
    in_page = usage["usedSize"] + usage["backingStorageSize"] + usage["embedderHeapUsedSize"]
    peak, in_use = page.workers[0].evaluate(HEAP_BYTES)
    return Memory(peak / 1e6, in_use / 1e6, in_page / 1e6)


def measure_row(browser: Browser, url: str, name: str, files: Iterable[Path] = ()) -> list[str]:
    with browser.new_context(service_workers="block") as context:
        context.set_default_timeout(0)
        page = context.new_page()
        expose_worker_heap(page)
        page.goto(url)
        page.wait_for_selector(DONE)
        for file in files:
            page.get_by_role("button", name="Open a file…").click()
            page.locator("dialog [data-table-file]").set_input_files(file)
            page.get_by_role("button", name="Use this table").click()
            page.wait_for_selector("html[data-run=running]")  # or the last run would match DONE
            page.wait_for_selector(DONE)
        notice_text = " ".join(page.locator(".notice").all_inner_texts())
        used = measure_memory(page)
    total = used.worker + used.page
    verdict = notice_text or ("yes" if total < LIMIT_MB else "no")
    return [name, *(f"{mb:.0f}" for mb in (used.worker, used.page, total)), verdict]


def write_large_files(
    directory: Path, formats: Iterable[tuple[str, str]], seed: int
) -> Iterator[Path]:
    """200,000 rows of 36 numbers, in 50 MB."""
    numbers = np.random.default_rng(seed).uniform(1, 9, (200_000, 36))
    for number, (delimiter, encoding) in enumerate(formats):
        header = delimiter.join(f"größe{column}" for column in range(36))
        path = directory / f"table-{number}.txt"
        np.savetxt(path, numbers, "%.4f", delimiter, header=header, comments="", encoding=encoding)
        yield path


def run_benchmark(options: Options) -> None:
    with serve_lab() as (server, browser), tempfile.TemporaryDirectory() as temporary_directory:
        header = ["Set-up", "Worker", "Page", "Total", f"Under {LIMIT_MB}"]
        url = f"{server.url}#{LARGEST}&seed={options.seed}"
        cases = filter(options.matches_label, CASES)
        runs = (measure_row(browser, f"{url}&{case}", f"`{case}`") for case in cases)
        print_table(f"Memory in MB, with `{LARGEST}`", header, runs)
        tables = (
            measure_row(
                browser,
                server.url,
                name,
                write_large_files(Path(temporary_directory), formats, options.seed),
            )
            for name, formats in FILES.items()
            if options.matches_label(f"50 MB {name}")
        )
        print_table("Memory in MB, with 50 MB files and the default model", header, tables)
