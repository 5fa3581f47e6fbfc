"""What the browser and packaging tests share. Engine tests load this in Pyodide too."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The directory of a fresh build, or of the one that scripts/check.py has just made."""
    if built := os.environ.get("BOOSTING_LAB_SITE"):
        return Path(built)
    from sitebuild.site import build_site

    directory = tmp_path_factory.mktemp("build") / "site"
    build_site(directory)
    return directory
