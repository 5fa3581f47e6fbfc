"""Long work in Chromium: with one worker, while the pool starts, and with the pool running."""

from collections.abc import Iterator
from itertools import count
from time import perf_counter
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Page

from benchmarks.harness import Options, format_ms, format_ratio, print_table
from benchmarks.lab_server import serve_lab

CENSUS = {"data": "adult", "method": "forest"}
# The settings of an untimed fit, and the change that starts the timed work.
CASES: dict[str, tuple[dict[str, Any], dict[str, Any]]] = {
    "Is it luck?": ({"points": 600}, {"panel": "luck"}),
    "A heat map": ({"points": 600, "tune": "grid"}, {"panel": "validate"}),
    "The leaderboard": ({}, {"panel": "leaderboard"}),
    "SHAP of a forest": ({**CENSUS, "trees": 40}, {"panel": "shap", "shap": "all"}),
    "A forest on the census table": ({**CENSUS, "trees": 5}, {"trees": 120}),
}
LIMIT_CORES_SCRIPT = """(count) => Object.defineProperty(
  navigator, "hardwareConcurrency", { value: count, configurable: true })"""
# Resolves once nothing has been busy for a few frames.
OPEN_SCRIPT = """async (fragment) => {
  location.hash = fragment;
  const idle = "html[data-engine=ready][data-run=done]:not(:has([aria-busy=true]))";
  for (let count = 0; count < 3; count = document.querySelector(idle) ? count + 1 : 0) {
    await new Promise(requestAnimationFrame);
  }
}"""


def run_benchmark(options: Options) -> None:
    header = ["Work", "One worker, ms", "Pool, ms", "Speed-up", "Extra workers"]
    with serve_lab() as (server, browser):
        page = browser.new_page(service_workers="block", bypass_csp=True)
        page.goto(server.url)
        print_table("The worker pool", header, generate_rows(page, options))


def generate_rows(page: Page, options: Options) -> Iterator[list[str]]:
    core_count = page.evaluate("navigator.hardwareConcurrency")
    cases = {label: case for label, case in CASES.items() if options.matches_label(label)}
    page.evaluate(LIMIT_CORES_SCRIPT, 1)
    seeds = count(options.seed)  # a panel keeps its result for the same seed
    measure_change(page, *CASES["Is it luck?"], next(seeds))  # warms the main worker up
    serial_seconds = {
        label: measure_change(page, *case, next(seeds)) for label, case in cases.items()
    }
    page.evaluate(LIMIT_CORES_SCRIPT, core_count)
    # The first case runs twice, and the first time includes the start of the extra workers.
    for index, label in enumerate([*list(cases)[:1], *cases]):
        seconds, serial = measure_change(page, *cases[label], next(seeds)), serial_seconds[label]
        yield [
            label if index else f"{label} (starting the pool)",
            format_ms(serial),
            format_ms(seconds),
            format_ratio(serial / seconds),
            str(len(page.workers) - 1),
        ]


def measure_change(page: Page, base: dict[str, Any], change: dict[str, Any], seed: int) -> float:
    settings = {"v": 2, "seed": seed, **base}
    page.evaluate(OPEN_SCRIPT, urlencode(settings))
    start_time = perf_counter()
    page.evaluate(OPEN_SCRIPT, urlencode(settings | change))
    return perf_counter() - start_time
