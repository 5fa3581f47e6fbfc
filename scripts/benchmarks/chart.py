"""The chart in docs/performance.md: every fit case's speed-up over scikit-learn."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.cases import MODELS, TREE_COUNTS, Case

TICKS = (0.1, 0.3, 1, 3, 10, 30)
MARKERS = "oDs^v"
COLOURS = ("#555555", "#56b4e9", "#0072b2", "#e69f00", "#d55e00")  # Okabe and Ito's palette


def write_chart(speedups: Mapping[str, Mapping[Case, float]], path: Path) -> None:
    """Draw a panel for each runtime in `speedups`, with a row for each data set."""
    figure = Figure(figsize=(10, 4), dpi=110, layout="constrained")
    (panels,) = figure.subplots(1, len(speedups), sharey=True, squeeze=False)
    datasets = list(TREE_COUNTS)
    for axes, (runtime, ratios) in zip(panels, speedups.items(), strict=True):
        for index, model in enumerate(MODELS):
            cases = [case for case in ratios if case.model == model]
            rows = [datasets.index(case.data) + 0.13 * (index - 2) for case in cases]
            x = [ratios[case] for case in cases]
            axes.scatter(x, rows, 18, COLOURS[index], marker=MARKERS[index], label=model)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set(xscale="log", xlim=(0.07, 50), ylim=(len(datasets) - 0.5, -0.5), title=runtime)
        axes.set_xlabel("Speed-up over native scikit-learn (left of 1x is slower)")
        axes.set_xticks(TICKS, [f"{tick:g}x" for tick in TICKS])
        axes.set_yticks(range(len(datasets)), datasets)
        axes.grid(axis="x", color="#e5e5e5")
        axes.set_axisbelow(True)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.savefig(path)
