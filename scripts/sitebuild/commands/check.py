"""Run the linters, the type checkers and the tests. Needs only Python and Node."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from sitebuild.chromium import install_browsers
from sitebuild.tools import (
    NODE_MODULES,
    ROOT,
    SITE,
    WEB,
    install_python_packages,
    read_requirements,
    require_node,
)

Command = Sequence[str | Path]
WORKER_COUNT = min(os.cpu_count() or 1, 4)
# import-linter has no `-m` entry point, and finds the package on sys.path.
LINT_IMPORTS = (
    "import sys; sys.path.insert(0, 'py'); from importlinter.cli import lint_imports; "
    "sys.exit(lint_imports(no_cache=True))"
)
START_TIME = time.monotonic()


def list_checks(python: Path, is_full: bool) -> dict[str, Command]:
    """Every check by name, the slow ones first so that the workers finish together."""
    options = ["-q", "-rfEs", "-m", "" if is_full else "not slow"]
    pytest: Command = [python, "-m", "pytest", *options, "-p", "no:cacheprovider"]
    browser_tests = sorted(ROOT.glob("tests/browser/**/test_*.py"))
    directories = {test.relative_to(ROOT).parts[1] for test in ROOT.glob("tests/*/**/test_*.py")}
    biome = NODE_MODULES / "@biomejs/biome/bin/biome"
    return {
        **{
            f"browser-{shard + 1}": [*pytest, *browser_tests[shard::WORKER_COUNT]]
            for shard in range(WORKER_COUNT)
        },
        "pyodide": [python, "scripts/in_pyodide.py", "pytest", *options, "tests/engine"],
        **{name: [*pytest, f"tests/{name}"] for name in sorted(directories - {"browser"})},
        "imports": [python, "-c", LINT_IMPORTS],
        "mypy": [python, "-m", "mypy"],
        "tsc": ["node", NODE_MODULES / "typescript/bin/tsc"],
        "vitest": ["node", NODE_MODULES / "vitest/vitest.mjs", "run"],
        "biome": ["node", biome, "ci", "--error-on-warnings", "--colors=off"],
        "ruff": [python, "-m", "ruff", "check"],
        "ruff-format": [python, "-m", "ruff", "format", "--check"],
    }


def install_and_build(pool: ThreadPoolExecutor, all_browsers: bool) -> tuple[Path, Future[None]]:
    """Install the tools and build the site, concurrently. A browser may still be installing."""
    require_node()
    python = install_python_packages([])
    packages = pool.submit(install_python_packages, read_requirements("dev.txt"))
    browser = pool.submit(install_browsers, packages.result, all_browsers)
    if not run_check("build", [python, "scripts/build.py"]):
        sys.exit("The site does not build.")
    if not run_check("rpc-types", [packages.result(), "scripts/generate_rpc_types.py"]):
        sys.exit("The RPC types could not be generated.")
    return packages.result(), browser


def run_check(name: str, command: Command) -> bool:
    """Run one check, and print its whole output only if it fails."""
    start = time.monotonic()
    # One thread each, or the oracles' thread pools compete with the other workers for the cores.
    env = {**os.environ, "BOOSTING_LAB_SITE": str(SITE), "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    result = subprocess.run(
        command,
        cwd=WEB if command[0] == "node" else ROOT,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    lines = result.stdout.strip().splitlines() or [""]
    status, output = ("FAILED", ["", *lines]) if result.returncode else ("ok", lines[-1:])
    skipped = [line for line in lines if line.startswith("SKIPPED") and not result.returncode]
    report = "\n    ".join(output + skipped)
    print(f"{status:6} {name:12} {time.monotonic() - start:4.0f} s  {report}", flush=True)
    return result.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", help="run only the checks whose names start with one of these"
    )
    parser.add_argument(
        "--full",
        action="store_true",
        help="add the slow tests; as root on Debian, install Firefox and WebKit for them",
    )
    options = parser.parse_args()
    names = tuple(options.names)
    python, browser = install_and_build(ThreadPoolExecutor(2), options.full)
    checks = list_checks(python, options.full)
    for name in names:
        if not any(known.startswith(name) for known in checks):
            parser.error(f"no check name starts with {name!r}; the checks are {', '.join(checks)}")
    selected = [name for name in checks if name.startswith(names or "")]
    if not browser.done():  # run the other checks first
        selected.sort(key=lambda name: name.startswith("browser"))

    def run_when_ready(name: str) -> bool:
        if name.startswith("browser"):
            browser.result()
        return run_check(name, checks[name])

    with ThreadPoolExecutor(WORKER_COUNT) as pool:
        passed = list(pool.map(run_when_ready, selected))
    if failed := [name for name, ok in zip(selected, passed, strict=True) if not ok]:
        sys.exit(f"Failed: {', '.join(failed)}")
    print(f"All {len(selected)} checks passed in {time.monotonic() - START_TIME:.0f} s.")


if __name__ == "__main__":
    main()
