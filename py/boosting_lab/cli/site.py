"""The built site, and a teacher's own lessons in it."""

import argparse
import base64
import hashlib
from collections.abc import Sequence
from pathlib import Path

from boosting_lab.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]


def find_site_directory() -> Path:
    """The site inside an installed wheel, or the last build of a checkout."""
    for directory in (PACKAGE / "site", PACKAGE.parents[1] / "dist" / "site"):
        if (directory / "index.html").is_file():
            return directory
    raise InputError("The site has not been built. In the checkout, run: python3 scripts/build.py")


def add_lessons_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lessons",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH",
        help="your own lessons: .toml files, or directories of them",
    )


def read_site_files(lessons: Sequence[Path]) -> dict[str, bytes]:
    """Every file of the site by its path, with these lessons added."""
    site = find_site_directory()
    paths = (file for file in site.rglob("*") if file.is_file())
    files = {file.relative_to(site).as_posix(): file.read_bytes() for file in paths}
    if lessons:
        from boosting_lab.lessons import build_lessons_json  # slow to import, and seldom needed

        files["lessons.json"] = build_lessons_json(lessons)
    return files


def compute_integrity_hash(content: bytes) -> str:
    """A SHA-256 hash in the Subresource Integrity format."""
    return "sha256-" + base64.b64encode(hashlib.sha256(content).digest()).decode()
