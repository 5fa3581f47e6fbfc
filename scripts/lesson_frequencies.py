"""Measure the seeds on which each lesson's `often` claim fails.

    .venv/bin/python scripts/lesson_frequencies.py [--write] [FILE_OR_DIRECTORY ...]

Without --write, the exit status is 1 if a file's `exceptions` differ from the measured seeds.
"""

import argparse
import re
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "py"))

from boosting_lab.errors import InputError
from boosting_lab.lessons import parse_lesson
from boosting_lab.lessons.files import BUILT_IN_DIRECTORY, find_lesson_paths, read_lesson_file
from boosting_lab.lessons.frequency import evaluate_claim
from boosting_lab.lessons.validation import validate_lesson
from boosting_lab.runs.session import Session

EXCEPTIONS_PATTERN = re.compile(r"(?<=\bexceptions = )\[[^\]]*\]")


def measure_claims(path: Path, write: bool) -> bool:
    """Return whether the file's `exceptions` match the measurements, after any update."""
    source = read_lesson_file(path)["text"]
    lesson, session = parse_lesson(path.name, source), Session()
    validate_lesson(path.name, lesson)
    measurements, is_up_to_date = [], True
    for number, step in enumerate(lesson.steps, 1):
        if claim := step.claim:
            seeds = range(1, claim.seed_count + 1)
            failing = [seed for seed in seeds if not evaluate_claim(session, lesson, step, seed)]
            measurements.append(failing)
            matches = tuple(failing) == claim.failing_seeds
            is_up_to_date &= matches
            count = f"{len(seeds) - len(failing)} of {len(seeds)}"
            difference = "" if matches else f" (now exceptions = {failing})"
            print(f"{lesson.name}, step {number}: {claim.text} on {count}{difference}", flush=True)
    if write and not is_up_to_date:
        if len(EXCEPTIONS_PATTERN.findall(source)) != len(measurements):
            raise InputError(f"{path}: --write needs each list written as `exceptions = [...]`.")
        updated_source = EXCEPTIONS_PATTERN.sub(lambda _: str(measurements.pop(0)), source)
        path.write_text(updated_source, encoding="utf-8")
    return is_up_to_date or write


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="*", type=Path, default=[BUILT_IN_DIRECTORY])
    parser.add_argument("--write", action="store_true", help="record the results in the files")
    args = parser.parse_args()
    try:
        results = [measure_claims(path, args.write) for path in find_lesson_paths(args.paths)]
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
