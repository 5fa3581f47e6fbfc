"""Settings for the guide and the lessons."""

import re

from boosting_lab.errors import InputError
from boosting_lab.settings.schema import Option, Range, Setting, Settings

LESSON_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
MAX_LESSON_STEPS = 20

CHAPTERS = (
    Option("fragile", "One tree is fragile"),
    Option("workspace", "Reading the workspace"),
    Option("cart", "How a tree is grown"),
    Option("bagging", "Bagging"),
    Option("oob", "Out-of-bag error"),
    Option("forest", "Random forests"),
    Option("more-trees", "More trees do no harm"),
    Option("adaboost", "AdaBoost"),
    Option("gradient", "Gradient boosting"),
    Option("overfitting", "How boosting overfits"),
    Option("choosing", "Which to choose"),
)


def _check_name(text: str, settings: Settings) -> None:
    if not LESSON_NAME.fullmatch(text):
        raise InputError("must be a lesson's name, in small letters, digits and hyphens")


SETTINGS = (
    Setting("lesson", "", "Lesson", "The name of the open lesson.", "view", check=_check_name),
    Setting("source", "", "Lesson file", "A shared lesson's file, compressed.", "view"),
    Setting(
        "step",
        0,
        "Lesson step",
        "The open step. Without one, the lesson begins and sets up the lab.",
        "view",
        Range(0, MAX_LESSON_STEPS, zero="begin"),
    ),
    Setting(
        "guide",
        "closed",
        "Guide",
        "The open chapter of the guide, or the list of lessons.",
        "view",
        options=(
            Option("closed", "Closed"),
            Option("lessons", "Lessons"),
            *CHAPTERS,
            Option("unit", "Three-week unit"),
            Option("author", "Write a lesson"),
            Option("gradebook", "Mark homework"),
        ),
    ),
)
