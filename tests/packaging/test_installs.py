"""Each way to install gives a working command, outside the checkout and without Node."""

import gzip
import io
import os
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile
from urllib.request import urlopen

import pytest

from sitebuild.cache import CACHE
from sitebuild.tools import ROOT

# Sharing the cache saves compiling the same library again for each install.
BUILD_ENV = {**os.environ, "BOOSTING_LAB_CACHE": str(CACHE.parent)}


def run_command(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The working tree as a new clone has it, in a path with a space."""
    directory = tmp_path_factory.mktemp("source") / "boosting lab"
    generated = (".git", ".venv", ".*cache", "__pycache__", "node_modules", "dist")
    shutil.copytree(ROOT, directory, ignore=shutil.ignore_patterns(*generated))
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (
        ["init"],
        ["add", "."],
        ["commit", "--no-gpg-sign", "--no-verify", "-m", "All"],
    ):
        run_command(*git, *arguments, cwd=directory)
    return directory


@pytest.fixture(scope="module")
def wheel(clone, tmp_path_factory):
    directory = tmp_path_factory.mktemp("wheel")
    run_command(
        sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", directory, clone, env=BUILD_ENV
    )
    return next(directory.glob("*.whl"))


@pytest.mark.parametrize(
    "source",
    ["wheel", *(pytest.param(name, marks=pytest.mark.slow) for name in ("directory", "git"))],
)
def test_an_install_serves_exports_and_fits(source, clone, wheel, site, tmp_path):
    venv.create(tmp_path / "venv", symlinks=os.name != "nt")
    bin_directory = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    without_node = {**os.environ, "PATH": str(bin_directory)}
    without_node.pop("PYTHONPATH", None)
    target = {"wheel": wheel, "directory": clone, "git": f"git+{clone.as_uri()}"}[source]
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "venv"]
    run_command(
        *pip,
        "install",
        "--no-compile",
        target,
        env=without_node if source == "wheel" else BUILD_ENV,
    )
    command = bin_directory / "boosting-lab"
    outside_checkout = {"cwd": tmp_path, "env": without_node}

    assert (
        run_command(command, "--version", **outside_checkout).split()[1] == wheel.name.split("-")[1]
    )
    run_command(command, "export", "public", **outside_checkout)
    page = (tmp_path / "public" / "index.html").read_bytes()
    assert list_suffixes(tmp_path / "public") == list_suffixes(site)
    assert (tmp_path / "public" / ".nojekyll").exists()

    serve = [command, "--port", "0", "--no-browser"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, **outside_checkout) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "://" in word)
            assert url.startswith("http://127.0.0.1:")
            assert urlopen(url).read() == page
        finally:
            server.terminate()

    rows = "".join(f"{x};{'né' if x < 20 else 'où'}\n" for x in range(40))
    (tmp_path / "data.csv").write_bytes(f"x;label\n{rows}".encode("utf-16"))
    assert '"rows": 40' in run_command(command, "fit", "data.csv", "--json", **outside_checkout)


def list_suffixes(site):
    return sorted(file.suffix for file in site.rglob("[!.]*.*"))


def test_the_engine_wheel_inside_the_site_holds_neither_the_site_nor_the_tables(wheel):
    with zipfile.ZipFile(wheel) as outer:
        [inner] = [name for name in outer.namelist() if ".whl" in name]
        names = zipfile.ZipFile(io.BytesIO(gzip.decompress(outer.read(inner)))).namelist()
        [pack] = [name for name in outer.namelist() if "/assets/features-" in name]
        with tarfile.open(fileobj=io.BytesIO(outer.read(pack))) as features:
            names += features.getnames()
    assert inner.startswith("boosting_lab/site/")
    assert "boosting_lab/errors.pyc" in names
    assert any("boosting_lab/lessons/builtin/" in name for name in names)
    assert [name for name in names if "/site/" in name or name.endswith(".csv.gz")] == []


@pytest.mark.parametrize("script", ["serve.py", "check.py", "build.py"])
def test_a_missing_node_gets_one_line(script, clone, tmp_path):
    command = [sys.executable, clone / "scripts" / script]
    env = {**os.environ, "PATH": str(tmp_path)}
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.returncode == 1
    [line] = (result.stdout + result.stderr).splitlines()
    assert "needs Node.js 20 or later" in line
