"""Run Python in the trimmed Pyodide that the site ships, under Node.

usage: python3 scripts/in_pyodide.py FILE.py [ARGUMENT ...]
       python3 scripts/in_pyodide.py pytest tests/engine [PYTEST OPTION ...]
"""

import subprocess
import sys
from pathlib import Path

from sitebuild.pyodide import build_pyodide_command, get_unpacked_wheels
from sitebuild.runtime import READER_PACKAGES, Runtime
from sitebuild.tools import ROOT, install_node_packages


def build_command(program: str, arguments: list[str]) -> list[str]:
    install_node_packages()
    runtime = Runtime()
    library = runtime.library
    archives = [
        *runtime.build_startup_archives().values(),
        library.build_pack(runtime.reader_modules),
    ]
    if program == "pytest":
        # pytest needs much that the site does not ship. The script hides it from the engine.
        unshipped_modules = library.paths.keys() - runtime.startup_modules - runtime.reader_modules
        pytest_only_modules = {
            name for name in unshipped_modules if name.split(".")[0] not in READER_PACKAGES
        }
        archives.append(library.build_pack(pytest_only_modules))
        mounts = {"/pytest": get_unpacked_wheels("pyodide-tests")}
        script, arguments = (
            "scripts/wasm/run_pytest.py",
            [",".join(pytest_only_modules), *arguments],
        )
    else:
        file = Path(program).resolve()
        mounts = {"/script": file.parent}
        script = f"/script/{file.name}"
    return build_pyodide_command(
        script, arguments, mounts=mounts, stdlib=library.empty_stdlib, archives=archives
    )


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    sys.exit(subprocess.call(build_command(sys.argv[1], sys.argv[2:]), cwd=ROOT))
