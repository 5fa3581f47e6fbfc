"""`boosting-lab export DIR`: the static site, ready for any web server."""

import argparse
import json
from contextlib import suppress
from pathlib import Path

from boosting_lab.cli.site import add_lessons_argument, compute_integrity_hash, read_site_files
from boosting_lab.errors import InputError

# The hash of each file that an export wrote. No other file may be replaced or deleted.
MANIFEST_NAME = ".boosting-lab.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "output_directory", type=Path, metavar="DIR", help="created if it does not exist"
    )
    add_lessons_argument(parser)


def run_command(args: argparse.Namespace) -> None:
    files = read_site_files(args.lessons)
    try:
        write_site(files, args.output_directory)
    except OSError as error:
        raise InputError(f"Cannot write {error.filename}: {error.strerror}.") from None
    megabytes = sum(map(len, files.values())) / 1e6
    print(
        f"Exported the lab to {args.output_directory} ({megabytes:.0f} MB). "
        "Put it on any static web server."
    )


def write_site(files: dict[str, bytes], output_directory: Path) -> None:
    """Write the files and remove an earlier export's, or raise before changing anything."""
    if output_directory.is_file():
        raise InputError(
            f"Cannot write to {output_directory}: it is a file, and the site needs a directory."
        )
    exported_files = find_unmodified_files(output_directory)
    for name, content in files.items():
        target = output_directory / name
        if name not in exported_files and (
            conflict := find_conflicting_path(target, content, output_directory)
        ):
            raise InputError(
                f"{conflict} was not written by an export, or has been edited since. "
                "Move it or choose another directory; nothing was changed."
            )
    # The page and its service worker go last, so a live site never names a missing file.
    for name in sorted(files, key=lambda name: (name == "sw.js", name == "index.html")):
        (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
        (output_directory / name).write_bytes(files[name])
    for name in exported_files - files.keys():
        (output_directory / name).unlink()
        if "/" in name:
            with suppress(OSError):  # it is not empty
                (output_directory / name).parent.rmdir()
    manifest = {name: compute_integrity_hash(content) for name, content in sorted(files.items())}
    (output_directory / MANIFEST_NAME).write_text(
        json.dumps({"files": manifest}, indent=1), encoding="utf-8"
    )


def find_unmodified_files(output_directory: Path) -> set[str]:
    """The files that an earlier export wrote, and that nobody has changed since."""
    if not (output_directory / MANIFEST_NAME).exists():
        return set()
    try:
        manifest = dict(json.loads((output_directory / MANIFEST_NAME).read_bytes())["files"])
    except (ValueError, KeyError, TypeError):
        raise InputError(
            f"{output_directory / MANIFEST_NAME} is not a valid manifest. "
            "Export to an empty directory."
        ) from None
    return {
        name
        for name, expected_hash in manifest.items()
        if (file := output_directory / name).is_file()
        and file.resolve().is_relative_to(output_directory.resolve())
        and compute_integrity_hash(file.read_bytes()) == expected_hash
    }


def find_conflicting_path(target: Path, content: bytes, output_directory: Path) -> Path | None:
    """The existing file or symlink that writing `target` would overwrite or follow, if any."""
    for parent in target.relative_to(output_directory).parents[:-1]:
        if (output_directory / parent).is_file() or (output_directory / parent).is_symlink():
            return output_directory / parent
    if target.is_file() and target.read_bytes() == content:
        return None
    return target if target.exists() or target.is_symlink() else None
