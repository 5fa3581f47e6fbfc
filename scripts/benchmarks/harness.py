"""What every group of benchmarks shares: options, timing and Markdown tables.

It also runs in the browser, so it imports nothing but the standard library.
"""

import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Options:
    seed: int
    filters: tuple[str, ...] = ()  # a case runs if its label has them all
    repeats: int = 3
    browser: bool = True
    chart_path: Path | None = None

    def matches_label(self, label: str) -> bool:
        return all(text.lower() in label.lower() for text in self.filters)


def measure_runtime(function: Callable[[], Result], repeats: int) -> tuple[float, Result]:
    """The median seconds of at least `repeats` runs, and the last result.

    A fast function is repeated for a quarter of a second, since one run would be mostly noise.
    """
    seconds: list[float] = []
    while len(seconds) < repeats or sum(seconds) < 0.25:
        start = time.perf_counter()
        result = function()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def format_ms(seconds: float) -> str:
    value = seconds * 1000
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def format_ratio(ratio: float) -> str:
    return f"{ratio:.1f}x" if ratio >= 1 else f"{ratio:.2f}x"


def format_summary(label: str, ratios: Sequence[float]) -> str:
    if not ratios:
        return ""
    mean = statistics.geometric_mean(ratios)
    return f"{label}: lowest {format_ratio(min(ratios))}, geometric mean {format_ratio(mean)}.\n"


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as soon as it has been measured."""
    print(f"### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
