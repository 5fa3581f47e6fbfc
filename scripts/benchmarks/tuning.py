"""Validate and Leaderboard in Chromium: from the click on a tab to the finished result."""

import statistics
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import Page

from benchmarks.harness import Options, format_ms, print_table
from benchmarks.page import open_lab, open_settings

CASES: dict[str, tuple[str, dict[str, Any]]] = {
    "The default: a curve of tree counts": ("Validate", {}),
    "A curve of depths": ("Validate", {"sweep": "depth"}),
    "A heat map of tree count and rate": ("Validate", {"tune": "grid"}),
    "A learning curve": ("Validate", {"tune": "learning"}),
    "The leaderboard": ("Leaderboard", {}),
}
TIMER_SCRIPT = """(label) => new Promise((resolve) => {
  const observer = new MutationObserver(() => {
    if (!document.querySelector(".tune-results:not(:has(.tune-progress))")) return;
    observer.disconnect();
    resolve((performance.now() - startTime) / 1000);
  });
  observer.observe(document.body, { subtree: true, childList: true });
  const startTime = performance.now();
  [...document.querySelectorAll("button")].find((button) => button.textContent === label).click();
})"""


def run_benchmark(options: Options) -> None:
    with open_lab() as (page, _):
        print_table("Five-fold cross-validation", ["Search", "ms"], generate_rows(page, options))


def generate_rows(page: Page, options: Options) -> Iterator[list[str]]:
    for label, (tab, settings) in CASES.items():
        if not options.matches_label(label):
            continue
        durations = []
        for seed in range(options.seed, options.seed + options.repeats):
            open_settings(page, seed=seed, panel="prune", **settings)  # in the same stage
            durations.append(page.evaluate(TIMER_SCRIPT, tab))
        yield [label, format_ms(statistics.median(durations))]
