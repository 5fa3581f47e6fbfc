"""The file that a student hands in, and the seed of that student's sample."""

import json
import re
import unicodedata
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from boosting_lab.errors import InputError

SUBMISSION_FORMAT = "boosting-lab-submission"
SUBMISSION_VERSION = 1
MAX_SUBMISSION_LENGTH = 500_000
MAX_STUDENT_LENGTH = 100
MAX_CONTAINER_COUNT = 200  # a submission has at most two JSON objects for each step

_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


@dataclass(frozen=True)
class Submission:
    assignment: str  # the assignment's `id`
    revision: str  # `Lesson.revision` of the file that the student answered
    student: str  # as typed
    answers: Mapping[str, Any]  # by step id; marking validates each one


def normalize_student(student: str) -> str:
    """Return the form of a name or number that ignores case, spacing and Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", student).casefold())
    # Categories Z and C are spaces, and invisible characters that pasting can add. Unassigned
    # characters (Cn) stay, so that the result does not depend on Python's Unicode version.
    ignored_categories = ("Zs", "Zl", "Zp", "Cc", "Cf", "Cs")
    key = "".join(char for char in folded if unicodedata.category(char) not in ignored_categories)
    if not key or len(student) > MAX_STUDENT_LENGTH:
        raise InputError(f"The student's name must have 1 to {MAX_STUDENT_LENGTH} characters.")
    return key


def compute_student_seed(assignment: str, student: str) -> int:
    """Return the student's `seed`. Submissions are marked on it, so it must never change."""
    return zlib.crc32(f"{assignment}\n{normalize_student(student)}".encode()) % 2**31


def format_submission(submission: Submission) -> str:
    header = {"format": SUBMISSION_FORMAT, "version": SUBMISSION_VERSION}
    text = json.dumps(header | vars(submission), indent=1)
    parse_submission(text)  # never write a file that marking would refuse
    return text


def parse_submission(text: str) -> Submission:
    """Raise InputError, with the cause, unless `text` is a submission that this version reads."""
    if len(text) > MAX_SUBMISSION_LENGTH:
        raise InputError(
            f"The file is over the limit of {MAX_SUBMISSION_LENGTH // 1000} kB for a submission."
        )
    # In WebAssembly, deeply nested JSON ends the interpreter instead of raising RecursionError.
    if sum(map(_JSON_STRING.sub("", text).count, "[{")) > MAX_CONTAINER_COUNT:
        raise InputError("The file is damaged, or is not a Boosting Lab submission.")
    try:
        values = json.loads(text)
    except ValueError as error:
        raise InputError(f"The file is damaged, or is not JSON: {error}.") from None
    if not isinstance(values, dict) or values.get("format") != SUBMISSION_FORMAT:
        raise InputError("The file is not a Boosting Lab submission.")
    if values.get("version") != SUBMISSION_VERSION:
        raise InputError(
            f"The submission's “version” must be {SUBMISSION_VERSION}, not "
            f"{str(values.get('version'))[:40]}: it may come from a newer Boosting Lab."
        )
    field_types = {"assignment": str, "revision": str, "student": str, "answers": dict}
    for field, field_type in field_types.items():
        if not isinstance(values.get(field), field_type):
            raise InputError(f"The submission is damaged: “{field}” is missing or invalid.")
    normalize_student(values["student"])
    return Submission(**{field: values[field] for field in field_types})
