"""Build the lab and open it. Needs only Python and Node; the rest is set up in the checkout.

usage: python3 scripts/serve.py [--port N] [--no-browser] [--lessons PATH ...]
"""

import os
import subprocess
import sys
import tomllib
from contextlib import suppress

from sitebuild.tools import PACKAGE, ROOT, install_python_packages, require_node


def main() -> None:
    if {"-h", "--help"} & set(sys.argv):
        print(__doc__)
        sys.exit()
    require_node()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    python = install_python_packages(project["dependencies"])
    with suppress(KeyboardInterrupt):
        if exit_status := subprocess.call([python, ROOT / "scripts" / "build.py"]):
            sys.exit(exit_status)
        command = [str(python), "-m", "boosting_lab.cli", "serve", *sys.argv[1:]]
        os.environ["PYTHONPATH"] = str(PACKAGE.parent)
        if os.name != "nt":  # replace this process with the server, so that signals reach it
            os.execv(python, command)
        sys.exit(subprocess.call(command))
