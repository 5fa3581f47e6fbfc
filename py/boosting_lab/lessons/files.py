"""Loads lesson files: the package's built-in ones, and a teacher's through lessons.json."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TypedDict

from boosting_lab.errors import InputError
from boosting_lab.lessons.lesson import Lesson
from boosting_lab.lessons.parser import MAX_FILE_BYTES, parse_lesson

BUILT_IN_DIRECTORY = Path(__file__).parent / "builtin"


class LessonFile(TypedDict):
    name: str
    text: str


def load_lessons(added: Sequence[LessonFile] = ()) -> dict[str, Lesson]:
    """Return every lesson by name, in order. One in `added` replaces a built-in of its name."""
    files = (*_read_built_in_files(), *added)
    lessons = (parse_lesson_cached(file["name"], file["text"]) for file in files)
    return {lesson.name: lesson for lesson in lessons}


def find_lesson_file(name: str, added: Sequence[LessonFile] = ()) -> LessonFile:
    """Return the file of the lesson that `load_lessons(added)` has under `name`."""
    for file in reversed([*_read_built_in_files(), *added]):
        if parse_lesson_cached(file["name"], file["text"]).name == name:
            return file
    raise InputError(f"There is no lesson called “{name}”.")


def build_lessons_json(paths: Sequence[Path]) -> bytes:
    """Validate a teacher's lesson files (or directories of them), and return lessons.json."""
    # Imported late: the page only loads files that were validated on export.
    from boosting_lab.lessons.validation import validate_lesson

    files: dict[str, LessonFile] = {}
    for path in find_lesson_paths(paths):
        file = read_lesson_file(path)
        lesson = parse_lesson(file["name"], file["text"])
        validate_lesson(file["name"], lesson)
        if duplicate := files.get(lesson.name):
            raise InputError(
                f"{path} and {duplicate['name']} would both be the lesson “{lesson.name}”."
            )
        files[lesson.name] = file
    return json.dumps(list(files.values())).encode()


def find_lesson_paths(paths: Sequence[Path]) -> list[Path]:
    """Replace each directory in `paths` with its .toml files, sorted by name."""
    lesson_paths: list[Path] = []
    for path in paths:
        matches = sorted(path.glob("[!.]*.toml")) if path.is_dir() else [path]
        if not matches:
            raise InputError(f"{path} contains no lesson files (*.toml).")
        lesson_paths += matches
    return lesson_paths


def read_lesson_file(path: Path) -> LessonFile:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(
                f"{path} is over the limit of {MAX_FILE_BYTES // 1000} kB for a lesson."
            )
        return {"name": path.name, "text": path.read_text(encoding="utf-8-sig")}
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text, which TOML requires.") from None


parse_lesson_cached = lru_cache(maxsize=256)(parse_lesson)


@lru_cache(maxsize=1)
def _read_built_in_files() -> list[LessonFile]:
    return [read_lesson_file(path) for path in find_lesson_paths([BUILT_IN_DIRECTORY])]
