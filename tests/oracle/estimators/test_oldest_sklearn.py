"""The oldest scikit-learn that docs/python.md names, installed beside the pinned one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from sitebuild.cache import get_or_build

OLDEST_RELEASE = "1.5.2"


def install_oldest_sklearn(directory):
    options = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", "--target", directory]
    requirement = f"scikit-learn=={OLDEST_RELEASE}"
    subprocess.run([sys.executable, "-m", "pip", "install", *options, requirement], check=True)


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info >= (3, 14), reason="scikit-learn 1.5 has no wheel")
def test_meta_estimators_work_on_the_oldest_release():
    directory = get_or_build(
        "sklearn", [f"{OLDEST_RELEASE} {sys.version}".encode()], install_oldest_sklearn
    )
    tests = Path(__file__).with_name("test_meta_estimators.py")
    code = (
        f"import pytest, sklearn; assert sklearn.__version__ == {OLDEST_RELEASE!r}\n"
        f"raise SystemExit(pytest.main(['-q', '-p', 'no:cacheprovider', {str(tests)!r}]))"
    )
    environment = os.environ | {"PYTHONPATH": str(directory)}
    result = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
