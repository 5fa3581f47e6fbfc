"""The page beside Google's ydf-training (WebAssembly), in one Chromium and on the same rows.

ydf-training accepts no hyperparameters, so the lab takes its defaults. Its boosting stops early,
so the lab grows as many trees as it did. The lab's time includes scoring and drawing every round.
"""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from playwright.sync_api import Page

from benchmarks.harness import Options, format_ms, format_ratio, print_table
from benchmarks.page import open_lab, open_settings
from boosting_lab.data.dataset import Dataset, Rows
from boosting_lab.runs.session import Session
from boosting_lab.settings import parse_settings
from boosting_lab.utils.scheduling import run_to_completion
from sitebuild.cache import get_or_build
from sitebuild.static_server import StaticServer
from sitebuild.tools import run_command

PACKAGE = "ydf-training@0.0.1"
MAX_TREE_COUNT, EARLY_STOPPING_ROUNDS = 300, 30
# ydf counts the root as depth 1.
FOREST = {"method": "forest", "depth": 15, "leaf": 5}
BOOSTING = {"method": "gradient", "depth": 5, "leaf": 5, "rate": 0.1}
CASES: dict[str, dict[str, Any]] = {
    "Forest, 300 points": {**FOREST, "features": 2},
    "Forest, 5,000 points": {**FOREST, "features": 2, "points": 5000},
    "Forest, breast cancer": {**FOREST, "features": 6, "data": "cancer"},
    "Forest, Adult": {**FOREST, "features": 4, "data": "adult"},
    "Boosting, Adult": {**BOOSTING, "data": "adult"},
}
TRAIN_SCRIPT = """async ([isForest, train, test]) => {
  window.ydf ??= await YDFTraining();
  const Learner = isForest ? ydf.RandomForestLearner : ydf.GradientBoostedTreesLearner;
  const startTime = performance.now();
  const model = new Learner("label", "CLASSIFICATION").train(train);
  const seconds = (performance.now() - startTime) / 1000;
  const treeCount = Number(model.describe().match(/Number of trees: (\\d+)/)[1]);
  const labels = model.predict(test).map((p) => model.getLabelClasses()[Number(p > 0.5)]);
  model.unload();
  return { seconds, treeCount, labels };
}"""


def install_peer() -> Path:
    def build(directory: Path) -> None:
        run_command(["npm", "install", "--ignore-scripts", "--prefix", directory, PACKAGE])
        script = '<script src="node_modules/ydf-training/dist/training.js"></script>'
        (directory / "index.html").write_text(f"<!doctype html><title>Peer</title>{script}")

    return get_or_build("ydf", [PACKAGE.encode()], build)


def convert_to_columns(dataset: Dataset, rows: Rows) -> dict[str, list[Any]]:
    """ydf takes text as categories."""
    columns: dict[str, list[Any]] = {"label": [f"c{index}" for index in rows.y]}
    for index, feature in enumerate(dataset.features):
        values = rows.X[:, index].tolist()
        columns[f"x{index}"] = [f"c{value}" for value in values] if feature.categories else values
    return columns


def measure_cases(page: Page, peer_page: Page, options: Options) -> Iterator[list[object]]:
    for label, settings in CASES.items():
        if not options.matches_label(label):
            continue
        parsed = parse_settings({**settings, "seed": options.seed + 1})
        dataset = run_to_completion(Session().load_dataset(parsed))
        train, test = (convert_to_columns(dataset, rows) for rows in (dataset.train, dataset.test))
        is_forest = settings["method"] == FOREST["method"]
        results = [
            peer_page.evaluate(TRAIN_SCRIPT, [is_forest, train, test])
            for _ in range(options.repeats + 1)  # on both sides, the first run is a warm-up
        ]
        peer_seconds = statistics.median(result["seconds"] for result in results[1:])
        peer_error = np.mean(np.array(results[0]["labels"]) != test["label"])

        tree_count = min(MAX_TREE_COUNT, results[0]["treeCount"] + EARLY_STOPPING_ROUNDS)
        button, durations = "New split" if "data" in settings else "New sample", []
        for _ in range(options.repeats):
            open_settings(page, **settings, trees=tree_count, seed=options.seed, metric="error")
            durations.append(page.evaluate("(name) => probes.measureClick(name)", button) / 1000)
        seconds = statistics.median(durations)
        times = [format_ms(peer_seconds), format_ms(seconds), format_ratio(peer_seconds / seconds)]
        error = page.locator("[data-figure=test]").first.inner_text()
        yield [label, tree_count, *times, f"{peer_error:.1%}", error]


def run_benchmark(options: Options) -> None:
    with open_lab() as (page, browser), StaticServer(install_peer()) as server:
        peer_page = browser.new_page()
        peer_page.goto(server.url)
        header = ["Case", "Trees", "ydf, ms", "Page, ms", "Speed-up", "Test error, ydf", "Lab"]
        print_table("Beside ydf-training", header, measure_cases(page, peer_page, options))
