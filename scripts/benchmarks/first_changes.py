"""The first three changes in a new page, two seconds after the engine is ready, and later ones."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Browser

from benchmarks.harness import Options, format_ms, format_ratio, print_table
from benchmarks.lab_server import serve_lab
from benchmarks.page import PROBES
from boosting_lab.ensembles import METHODS

IDLE_MS = 2000
FIRST_COUNT, SKIPPED_COUNT, LATER_COUNT = 3, 20, 11


def measure_methods(browser: Browser, url: str, options: Options) -> Iterator[list[str]]:
    for method in filter(options.matches_label, METHODS):
        with browser.new_context(service_workers="block", bypass_csp=True) as context:
            page = context.new_page()
            page.add_init_script(path=PROBES)
            page.goto(f"{url}#v=2&method={method}&seed={options.seed}")
            page.wait_for_selector("html[data-engine=ready]")
            page.wait_for_timeout(IDLE_MS)
            seconds = [
                page.evaluate("probes.measureClick('New sample')") / 1000
                for _ in range(FIRST_COUNT + SKIPPED_COUNT + LATER_COUNT)
            ]
        first, later = seconds[:FIRST_COUNT], statistics.median(seconds[-LATER_COUNT:])
        ratio = format_ratio(statistics.mean(first) / later)
        yield [method, ", ".join(map(format_ms, first)), format_ms(later), ratio]


def run_benchmark(options: Options) -> None:
    with serve_lab() as (server, browser):
        header = ["Method", "First three, ms", "Later, ms", "First / later"]
        print_table("First changes", header, measure_methods(browser, server.url, options))
