"""Running Python in Pyodide, under Node."""

import json
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from .cache import get_or_build
from .tools import NODE_MODULES, REQUIREMENTS, ROOT, WEB, download_wasm_wheels

PYODIDE = NODE_MODULES / "pyodide"
WASM_SCRIPTS = ROOT / "scripts" / "wasm"
# Paths in Pyodide's file system.
STDLIB = "lib/python3.14/"
SITE_PACKAGES = STDLIB + "site-packages/"
# Bytecode without column numbers, which only underline tracebacks, and the same on every build.
BYTECODE_SETTINGS = {
    "PYTHONNODEBUGRANGES": "1",
    "PYTHONHASHSEED": "0",
    "SOURCE_DATE_EPOCH": "1000000000",
}


def get_unpacked_wheels(name: str) -> Path:
    """A directory that contains the packages pinned in scripts/requirements/NAME.txt."""
    requirements = REQUIREMENTS / f"{name}.txt"

    def build(directory: Path) -> None:
        download_wasm_wheels(requirements, directory)
        for wheel in list(directory.glob("*.whl")):
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(directory)
            wheel.unlink()

    return get_or_build(name, [requirements], build)


def build_pyodide_command(
    script: str,
    arguments: Sequence[str] = (),
    *,
    mounts: Mapping[str, Path],
    stdlib: Path = PYODIDE / "python_stdlib.zip",
    archives: Sequence[Path] = (),
    env: Mapping[str, str] | None = None,
) -> list[str]:
    """The command that runs a script of the checkout, which Pyodide sees as /checkout."""
    job = {
        "argv": [script, *arguments],
        "mounts": {"/checkout": ROOT, **mounts},
        "stdlib": stdlib,
        "archives": archives,
        "env": {"PYTHONPATH": f"/{STDLIB}:/checkout/py", **(env or {})},
    }
    return ["node", str(WEB / "tools" / "run-python.js"), json.dumps(job, default=str)]
