"""Paths, and the external programs that the build runs: Node, npm and pip."""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "py" / "boosting_lab"
WEB = ROOT / "web"
NODE_MODULES = WEB / "node_modules"
REQUIREMENTS = ROOT / "scripts" / "requirements"
SITE = ROOT / "dist" / "site"
MIN_NODE_VERSION = 20


class BuildError(SystemExit):
    """Stops a script with a message and no traceback."""


def compute_digest(*parts: bytes) -> str:
    """A short hash of `parts`, for file names and cache keys."""
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:12]


def run_command(command: Sequence[str | Path], cwd: Path = ROOT) -> str:
    """Run a program quietly and return its output, which is shown only if it fails."""
    result = subprocess.run(
        command, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace"
    )
    if result.returncode:
        name = " ".join(Path(argument).name for argument in command[:2])
        raise BuildError(f"{result.stdout}{result.stderr}\n`{name} ...` failed.")
    return result.stdout


def require_node() -> None:
    requirement = f"Building the lab needs Node.js {MIN_NODE_VERSION} or later, with npm"
    if not (shutil.which("node") and shutil.which("npm")):
        raise BuildError(f"{requirement}, on PATH: see https://nodejs.org.")
    version = run_command(["node", "--version"]).strip()
    if int(version.lstrip("v").split(".")[0]) < MIN_NODE_VERSION:
        raise BuildError(f"{requirement}; this is {version}.")


def install_node_packages() -> None:
    require_node()
    marker = NODE_MODULES / f".installed-{compute_digest((WEB / 'package-lock.json').read_bytes())}"
    if not marker.exists():
        print("Installing the page's packages...", flush=True)
        # On Windows npm is npm.cmd, which is found only by its full name.
        run_command([shutil.which("npm") or "npm", "ci", "--include=dev"], cwd=WEB)
        marker.touch()


def install_python_packages(requirements: Sequence[str]) -> Path:
    """Make sure that the checkout's .venv has these packages, and return its Python."""
    directory = ROOT / ".venv"
    python = directory / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    marker = directory / f".installed-{compute_digest(*(line.encode() for line in requirements))}"
    if not (marker.exists() and python.exists()):
        if not (python.exists() and shutil.which("pip", path=python.parent)):
            venv.create(directory, with_pip=True, symlinks=os.name != "nt")
        if requirements:
            print("Installing Python packages in .venv...", flush=True)
            run_command([python, "-m", "pip", "install", "--no-compile", *requirements])
        marker.touch()
    return python


def read_requirements(name: str) -> list[str]:
    lines = (REQUIREMENTS / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def download_wasm_wheels(requirements: Path, directory: Path) -> None:
    """Fetch wheels, pinned by hash, for the Python inside Pyodide rather than for this one."""
    target = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
    pinning = ["--no-deps", "--only-binary=:all:", "--require-hashes", "--ignore-requires-python"]
    pip = [sys.executable, "-m", "pip", "download"]
    run_command([*pip, *target, *pinning, "--requirement", requirements, "--dest", directory])
