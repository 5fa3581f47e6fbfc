import ast
import subprocess
import sys

import pytest

from sitebuild.tools import ROOT

SCRIPTS = ROOT / "scripts"
RUN_AS_PYTHON_3_9 = """
import runpy, sys
sys.version_info = (3, 9, 6)
sys.modules["tomllib"] = None
runpy.run_path(sys.argv[1], run_name="__main__")
"""


@pytest.mark.parametrize("script", ["serve.py", "check.py", "build.py"])
def test_an_old_python_gets_one_line(script):
    for path in (SCRIPTS / script, SCRIPTS / "sitebuild" / "__init__.py"):
        ast.parse(path.read_bytes(), feature_version=(3, 7))
    command = [sys.executable, "-c", RUN_AS_PYTHON_3_9, script]
    result = subprocess.run(command, cwd=SCRIPTS, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == "Boosting Lab needs Python 3.11 or later; this is 3.9.\n"
