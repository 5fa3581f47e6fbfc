"""Time Boosting Lab beside its peers, one thread each, and print Markdown tables.

Run it with the development environment's Python, which scripts/check.py sets up in .venv.
"""

import argparse
import importlib
import os
import platform
import secrets
import sys
from pathlib import Path

from benchmarks.harness import Options

# Each is a module in scripts/benchmarks/ with a function run_benchmark(options).
GROUPS = [
    "fit",
    "binned",
    "predict",
    "shap",
    "sandbox",
    "exercises",
    "scaling",
    "search",
    "jobs",
    "tables",
    "page",
    "first_changes",
    "ydf",
    "reruns",
    "tuning",
    "pool",
    "startup",
    "inspectors",
    "gradebook",
    "memory",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"of {', '.join(GROUPS)}")
    parser.add_argument(
        "-k", action="append", default=[], metavar="TEXT", help="only cases with this in their name"
    )
    parser.add_argument("--repeats", type=int, default=3, help="the least runs for each median")
    parser.add_argument("--seed", type=int, help="default: a fresh one")
    parser.add_argument("--no-browser", action="store_true", help="fit in CPython only")
    parser.add_argument("--chart", type=Path, metavar="PNG", help="draw the fit group's speed-ups")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"no group is called {min(unknown)}")

    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # before numpy is imported
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "py"))
    seed = secrets.randbelow(10_000) if arguments.seed is None else arguments.seed
    options = Options(
        seed, tuple(arguments.k), arguments.repeats, not arguments.no_browser, arguments.chart
    )
    print(f"Seed {seed}, Python {platform.python_version()}, {platform.platform()}\n")
    for group in arguments.groups or GROUPS:
        importlib.import_module(f"benchmarks.{group}").run_benchmark(options)


if __name__ == "__main__":
    main()
