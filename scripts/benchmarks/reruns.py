"""“Is it luck?” in Chromium: from opening the panel to the first bands, and to the last rerun."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import Page
from sklearn import ensemble  # type: ignore[import-untyped]

from benchmarks.harness import Options, format_ms, format_ratio, print_table
from benchmarks.page import open_lab, open_settings
from boosting_lab.data.generated import generate_dataset
from boosting_lab.rpc.handlers.repeated_runs import DEFAULT_RERUN_COUNT

CASES: dict[str, tuple[dict[str, Any], Any]] = {
    "The default: 100 gradient trees on moons": (
        {"data": "moons"},
        ensemble.GradientBoostingClassifier(),
    ),
    "100 forest trees on moons": (
        {"data": "moons", "method": "forest"},
        ensemble.RandomForestClassifier(max_depth=8),
    ),
    "100 gradient trees on the wave": ({"data": "wave"}, ensemble.GradientBoostingRegressor()),
}
TIMER_SCRIPT = """async () => {
  const waitForText = (pattern) => new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!pattern.test(document.querySelector("[data-figure=reruns]")?.textContent)) return;
      observer.disconnect();
      resolve((performance.now() - start_time) / 1000);
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  const start_time = performance.now();
  const durations = Promise.all([waitForText(/^([2-9]|\\d\\d) /), waitForText(/^\\d+ fresh/)]);
  [...document.querySelectorAll("button")].find((b) => b.textContent === "Is it luck?").click();
  return durations;
}"""


def run_benchmark(options: Options) -> None:
    header = [
        "Set-up",
        "First bands, ms",
        f"All {DEFAULT_RERUN_COUNT}, ms",
        "scikit-learn's fits, ms",
        "Ratio",
    ]
    with open_lab() as (page, _):
        print_table("Is it luck?", header, generate_rows(page, options))


def generate_rows(page: Page, options: Options) -> Iterator[list[str]]:
    for label, (settings, peer) in CASES.items():
        if not options.matches_label(label):
            continue
        durations = []
        for seed in range(options.seed, options.seed + options.repeats):
            open_settings(page, seed=seed, panel="prune", **settings)  # in the same stage
            durations.append(page.evaluate(TIMER_SCRIPT))
        first, total = map(statistics.median, zip(*durations, strict=True))
        start_time = time.perf_counter()
        for repeat in range(1, DEFAULT_RERUN_COUNT + 1):
            train = generate_dataset(
                settings["data"], 300, 0.25, seed=options.seed, repeat=repeat
            ).train
            peer.fit(train.X, train.y)
        peer_seconds = time.perf_counter() - start_time
        yield [
            label,
            format_ms(first),
            format_ms(total),
            format_ms(peer_seconds),
            format_ratio(peer_seconds / total),
        ]
