import json
import math

import numpy as np
import pytest

from in_pyodide import build_command
from sitebuild.library import Library
from sitebuild.runtime import Runtime
from sitebuild.site import build_site
from sitebuild.tools import WEB, BuildError, run_command
from wasm.imports import find_imported_modules
from wasm.library_patches import defer_imports


def test_imports_are_found_at_the_top_and_in_functions_but_not_where_they_never_run():
    source = b"""
import json
from . import near
from ..far import away
if TYPE_CHECKING:
    import pandas
def read():
    try:
        import json, csv
    except ImportError:
        pass
if __name__ == "__main__":
    import argparse
"""
    at_top = dict.fromkeys(["json", "a.b", "a.b.near", "a.far", "a.far.away"], False)
    assert find_imported_modules(source, "a/b/c.py") == {**at_top, "csv": True}


def test_an_optional_package_ships_only_if_the_engine_asks_for_it():
    library = Library()
    assert "numpy.fft" not in library.find_reachable_modules(["numpy"])
    assert "numpy.fft._pocketfft_umath" in library.find_reachable_modules(["numpy.fft"])


def test_the_file_readers_stay_out_of_the_first_download():
    runtime = Runtime()
    assert {"python_calamine", "chardet"} <= runtime.reader_modules
    assert {"numpy.random", "json"} <= runtime.startup_modules
    assert not runtime.startup_modules & runtime.reader_modules


def test_a_deferred_import_moves_into_the_functions_that_use_it():
    source = b"from math import pi, tau\ndef turn():\n    return tau\n"
    scope = {}
    exec(defer_imports(source, {"tau"}), scope)
    assert ("pi" in scope, "tau" in scope, scope["turn"]()) == (True, False, math.tau)
    with pytest.raises(LookupError, match="e from DEFERRED_IMPORTS is not imported"):
        defer_imports(source, {"e"})


def test_deferred_modules_load_on_demand_and_not_for_the_default_run(tmp_path):
    script = tmp_path / "start.py"
    script.write_text(
        "import sys, numpy as np\n"
        "from boosting_lab.rpc.default_run import encode_default_run\n"
        "encode_default_run()\n"
        "print(sorted({'numpy.linalg', 'numpy.random.mtrand', 'pickle'} & sys.modules.keys()))\n"
        "print(np.random.RandomState(0).rand(), np.random.default_rng([1, 2]).random())\n"
    )
    loaded, random_values = run_command(build_command(str(script), [])).splitlines()
    assert loaded == "[]"
    assert (
        random_values
        == f"{np.random.RandomState(0).rand()} {np.random.default_rng([1, 2]).random()}"
    )


def test_a_build_never_replaces_a_directory_that_is_not_a_build(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(BuildError, match="not from a build"):
        build_site(tmp_path)
    assert [file.name for file in tmp_path.iterdir()] == ["thesis.tex"]


def test_the_lock_file_installs_through_any_mirror():
    packages = json.loads((WEB / "package-lock.json").read_text())["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []
