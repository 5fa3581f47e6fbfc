"""The course: one TOML file for each exercise. The statements are in components/exercise/."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from boosting_lab.errors import InputError

EXERCISE_IDS = (
    *("gini", "gain", "split", "tree", "bagging", "oob"),
    *("adaboost-step", "adaboost", "gradient", "loss"),
)


@dataclass(frozen=True)
class Mistake:
    """A known wrong variant of the solution."""

    source: str
    message: str


@dataclass(frozen=True)
class Exercise:
    id: str
    title: str
    starter: str
    solution: str
    hints: list[str]
    mistakes: list[Mistake]


@cache
def load_exercise(exercise_id: str) -> Exercise:
    if exercise_id not in EXERCISE_IDS:
        raise InputError(f"“{exercise_id}” is not one of the exercises: {', '.join(EXERCISE_IDS)}.")
    fields = tomllib.loads(Path(__file__).with_name(f"{exercise_id}.toml").read_text("utf-8"))
    mistakes = [
        Mistake(fields["solution"].replace(entry["old"], entry["new"]), entry["message"])
        for entry in fields.pop("mistakes")
    ]
    return Exercise(exercise_id, mistakes=mistakes, **fields)
