"""Settings for real tables. They name columns by number, so no link holds a word of a table."""

import math
import re
from contextlib import suppress
from typing import Annotated, Any

from boosting_lab.data.bundled import CATALOGUE
from boosting_lab.errors import InputError
from boosting_lab.settings.schema import Option, Range, Setting, Settings
from boosting_lab.utils.typescript import TypeScriptType

# Keyword arguments of `read_table`. They are stored in experiment files, so they keep snake_case.
ReadOptions = Annotated[
    dict[str, Any],
    TypeScriptType(
        "{ header?: boolean; decimal?: string; day_first?: boolean; missing?: string[];"
        " sheet?: string; encoding?: string; merge_case?: boolean; keep_na?: boolean;"
        " detect_missing?: boolean; detect_formats?: boolean; detect_structure?: boolean;"
        " allow_damaged?: boolean }"
    ),
]

OWN_TABLE = "table"
TABLE_OPTIONS = (
    *(Option(name, table.title, table.about) for name, table in CATALOGUE.items()),
    Option(OWN_TABLE, "Your table", "A file that you open. It is never part of a link."),
)
REGRESSION_TABLES = tuple(name for name, table in CATALOGUE.items() if table.task == "regression")

_TABLE = {"data": tuple(option.value for option in TABLE_OPTIONS)}
_SHUFFLED_TABLES = tuple(name for name, table in CATALOGUE.items() if not table.is_time_series)
_COLUMN_NUMBER = Range(0, 1000, zero="auto")


def _check_columns(text: str, settings: Settings) -> None:
    if not re.fullmatch(r"[ndcNDC]{1,1000}", text):
        raise InputError("must have a letter for each column: n, d or c, or a capital to use it")


def _check_cutoff(text: str, settings: Settings) -> None:
    with suppress(ValueError):
        if math.isfinite(float(text)):
            return
    raise InputError(f"must be a number, not “{text[:40]}”")


SETTINGS = (
    Setting(
        "table",
        "",
        "Opened table",
        "The random key of a table that this browser stores.",
        "source",
        when={"data": (OWN_TABLE,)},
        private=True,
    ),
    Setting(
        "target",
        0,
        "Target",
        "The number of the column to predict.",
        "source",
        _COLUMN_NUMBER,
        when=_TABLE,
    ),
    Setting(
        "columns",
        "",
        "Columns",
        "A letter for each column: `N` number, `D` date or `C` category; lower case leaves it out.",
        "source",
        when=_TABLE,
        check=_check_columns,
    ),
    Setting(
        "transform",
        "none",
        "Transform",
        "What is predicted in place of a numeric target.",
        "source",
        options=(
            Option("none", "None"),
            Option("log", "Logarithm", when={"task": ("regression",)}),
            Option("cut", "Cut in two classes", when={"task": ("classification",)}),
        ),
        when=_TABLE,
    ),
    Setting(
        "cutoff",
        "",
        "Cutoff",
        "The second class is over this number. Empty is the median.",
        "source",
        when={**_TABLE, "transform": ("cut",)},
        check=_check_cutoff,
    ),
    Setting(
        "holdout",
        "auto",
        "Test rows",
        "Auto tests a time series on its last rows, and keeps copies of a row together.",
        "source",
        options=(
            Option("auto", "Auto"),
            Option("random", "Random"),
            Option("duplicates", "Copies together"),
            Option("last", "Last rows"),
            Option("order", "End of the file"),
            Option("group", "Whole groups"),
            Option("marked", "Marked by a column"),
            Option("file", "A second file", when={"data": (OWN_TABLE,)}),
            Option("none", "None: train on all"),
        ),
        when=_TABLE,
        # Lessons and links quote the bundled tables' figures, whichever columns are used.
        special_defaults=(({"data": _SHUFFLED_TABLES}, "random"),),
    ),
    Setting(
        "split",
        0.25,
        "Test share",
        "Rows held out to evaluate the model.",
        "data",
        Range(0.05, 0.9, step=0.05),
        when={**_TABLE, "holdout": ("auto", "random", "duplicates", "last", "order", "group")},
    ),
    Setting(
        "splitby",
        0,
        "Split by",
        "The number of the column of times, groups or marks.",
        "source",
        _COLUMN_NUMBER,
        when={**_TABLE, "holdout": ("last", "group", "marked")},
    ),
    Setting(
        "testvalue",
        0,
        "Test mark",
        "Which of that column's sorted values marks a test row.",
        "source",
        Range(0, 20, zero="auto"),
        when={**_TABLE, "holdout": ("marked",)},
    ),
    Setting(
        "testfile",
        "",
        "Test file",
        "The random key of a stored file of test rows.",
        "source",
        when={"data": (OWN_TABLE,), "holdout": ("file",)},
        private=True,
    ),
    Setting(
        "x",
        0,
        "Across",
        "The number of the feature across the map.",
        "source",
        _COLUMN_NUMBER,
        when=_TABLE,
    ),
    Setting(
        "y",
        0,
        "Up",
        "The number of the feature up the map.",
        "source",
        _COLUMN_NUMBER,
        when=_TABLE,
        # Education: trees split on it, not on the equivalent education-num, whose map is flat.
        # For sales it is the temperature, which spreads the days more evenly than the weekday.
        special_defaults=(({"data": ("adult", "sales")}, 3),),
    ),
    Setting(
        "report",
        "scores",
        "Evaluation",
        "What the Evaluate panel shows.",
        "view",
        options=(
            Option("scores", "Scores"),
            Option("importance", "Importance"),
            Option("dependence", "Effect"),
            Option("sweep", "Forests"),
            Option("predict", "Predict"),
        ),
    ),
    Setting(
        "vary",
        0,
        "Feature varied",
        "The number of the feature whose partial dependence is shown.",
        "view",
        _COLUMN_NUMBER,
    ),
)
