"""The lab in Chromium: how soon a change is drawn, and how smoothly it drags, plays and scrubs."""

import os
import signal
import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page
from sklearn import ensemble  # type: ignore[import-untyped]

from benchmarks.cases import load_adult
from benchmarks.harness import Options, format_ms, format_ratio, print_table
from benchmarks.lab_server import serve_lab
from boosting_lab.data.generated import generate_dataset
from sitebuild.tools import ROOT

PROBES = ROOT / "web/tools/page-probes.js"
SLOWDOWN = 4
SAMPLE_SECONDS = 3
LARGE: dict[str, Any] = {
    "method": "forest",
    "data": "blobs",
    "points": 5000,
    "trees": 1000,
    "depth": 14,
}
CHANGES: dict[str, tuple[dict[str, Any], Any]] = {
    "300 points, 50 gradient trees of depth 4": (
        {"trees": 50, "depth": 4},
        ensemble.GradientBoostingClassifier(n_estimators=50, max_depth=4),
    ),
    "300 points, 100 forest trees of depth 8": (
        {"method": "forest"},
        ensemble.RandomForestClassifier(max_depth=8),
    ),
    "Adult, 100 gradient trees of depth 3": (
        {"data": "adult"},
        ensemble.GradientBoostingClassifier(),
    ),
}


@contextmanager
def open_lab() -> Iterator[tuple[Page, Browser]]:
    """A fresh build in Chromium, with the probes in its page."""
    with serve_lab() as (server, browser):
        page = browser.new_page(
            viewport={"width": 1366, "height": 768}, service_workers="block", bypass_csp=True
        )
        page.add_init_script(path=PROBES)
        page.goto(server.url)
        yield page, browser


def run_benchmark(options: Options) -> None:
    with open_lab() as (page, browser):
        header = ["Change", "Page, ms", "scikit-learn's fit, ms", "Ratio", "Throttled, ms"]
        print_table("A setting changes", header, measure_changes(page, browser, options))
        header = ["Action", "Counted", "A second", "Longest task, ms"]
        header += ["Throttled, a second", "Longest task, ms"]
        print_table("Dragging and playing", header, measure_animations(page, browser, options.seed))


def open_settings(page: Page, **settings: object) -> None:
    page.evaluate("(link) => probes.openLink(link)", "#" + urlencode({"v": 2, **settings}))
    page.wait_for_selector("html[data-engine=ready][data-run=done]", timeout=600_000)


@contextmanager
def throttle_renderers(browser: Browser) -> Iterator[None]:
    """Lets the page run a quarter of the time. Chromium's own throttle would spare the worker."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = [process["id"] for process in processes if process["type"] == "renderer"]
    is_stopped = threading.Event()

    def toggle_renderers() -> None:
        while not is_stopped.is_set():
            for signal_number, seconds in (
                (signal.SIGSTOP, 0.001 * (SLOWDOWN - 1)),
                (signal.SIGCONT, 0.001),
            ):
                for renderer in renderers:
                    with suppress(ProcessLookupError):
                        os.kill(renderer, signal_number)
                time.sleep(seconds)

    thread = threading.Thread(target=toggle_renderers)
    thread.start()
    try:
        yield
    finally:
        is_stopped.set()
        thread.join()


def measure_changes(page: Page, browser: Browser, options: Options) -> Iterator[list[str]]:
    def time_redraw(button: str, count: int) -> float:
        durations = [
            page.evaluate("(name) => probes.measureClick(name)", button) for _ in range(count)
        ]
        return float(statistics.median(durations)) / 1000

    for label, (settings, peer) in CHANGES.items():
        table = "data" in settings
        button, count = ("New split", options.repeats) if table else ("New sample", 31)
        open_settings(page, seed=options.seed, **settings)
        lab_seconds = time_redraw(button, count)
        seeds = range(options.seed + 1, options.seed + 1 + count)
        peer_seconds = statistics.median(time_peer_fit(peer, table, seed) for seed in seeds)
        with throttle_renderers(browser):
            throttled_seconds = time_redraw(button, count)
        yield [
            label,
            format_ms(lab_seconds),
            format_ms(peer_seconds),
            format_ratio(peer_seconds / lab_seconds),
            format_ms(throttled_seconds),
        ]


def time_peer_fit(peer: Any, table: bool, seed: int) -> float:
    """On the rows that the page fitted. scikit-learn needs Adult's categories one to a column."""
    rows = (
        load_adult(True, seed, "one hot")
        if table
        else generate_dataset("moons", 300, 0.25, seed=seed).train
    )
    start_time = time.perf_counter()
    peer.fit(rows.X, rows.y)
    return time.perf_counter() - start_time


def measure_animations(page: Page, browser: Browser, seed: int) -> Iterator[list[str]]:
    def measure_row(label: str, counted: str, probe: str) -> list[str]:
        cells = [label, counted]
        for throttle in (nullcontext(), throttle_renderers(browser)):
            with throttle:
                counts = page.evaluate(f"(seconds) => {probe}", SAMPLE_SECONDS)
            # Chromium reports only tasks of 50 ms or more.
            longest = f"{counts['longest']:.0f}" if counts["longest"] else "under 50"
            cells += [f"{counts[counted]:.0f}", longest]
        return cells

    open_settings(page, seed=seed)
    sweep = "probes.sweepSlider('Noise slider', seconds, (frame) => 10 + (frame % 40))"
    yield measure_row("Drag a slider, default set-up", "models", sweep)

    open_settings(page, seed=seed, edits="5000_0_0_1")
    left, top, width, height = page.evaluate("probes.getPlotBounds()")
    page.mouse.move(left + width / 2, top + height / 2)
    page.mouse.down()
    yield measure_row("Drag a point, default set-up", "models", "probes.dragInCircle(seconds)")
    page.mouse.up()

    open_settings(page, seed=seed, speed=60, round=300, **LARGE)
    large = "1,000 trees of depth 14, 5,000 points"
    page.get_by_role("button", name="Play").click()
    yield measure_row(f"Play {large}", "frames", "probes.countFrames(seconds)")
    scrub = (
        "probes.sweepSlider('Round', seconds, (frame, last) => "
        "last * Math.abs(Math.sin(frame / 40)))"
    )
    yield measure_row(f"Scrub {large}", "frames", scrub)
