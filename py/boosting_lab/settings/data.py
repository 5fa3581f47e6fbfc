"""Settings that choose the data."""

from boosting_lab.data.generated import CURVES, FIRST_ADDED_ID, SHAPES, parse_edits
from boosting_lab.settings.schema import Condition, Option, Range, Setting
from boosting_lab.settings.tables import REGRESSION_TABLES, TABLE_OPTIONS

CLASSIFICATION: Condition = {"task": ("classification",)}
REGRESSION: Condition = {"task": ("regression",)}

_SAMPLED_SHAPES = tuple(name for name in SHAPES if name != "blank")
GENERATED: Condition = {"data": (*SHAPES, *CURVES)}
SAMPLED: Condition = {"data": (*_SAMPLED_SHAPES, *CURVES)}

SETTINGS = (
    Setting(
        "task",
        "classification",
        "Task",
        "Predict a class or a number.",
        "source",
        options=(Option("classification", "Classification"), Option("regression", "Regression")),
        special_defaults=(({"data": (*CURVES, *REGRESSION_TABLES)}, "regression"),),
    ),
    Setting(
        "data",
        "moons",
        "Data set",
        "The points or the table to learn from.",
        "source",
        options=(
            *(Option(name, shape.label, when=CLASSIFICATION) for name, shape in SHAPES.items()),
            *(Option(name, curve.label, when=REGRESSION) for name, curve in CURVES.items()),
            *TABLE_OPTIONS,
        ),
        special_defaults=((REGRESSION, "wave"),),
    ),
    Setting(
        "points",
        300,
        "Points",
        "Training points. The test points are extra.",
        "data",
        Range(2, FIRST_ADDED_ID, log=True),
        when=SAMPLED,
    ),
    Setting(
        "noise",
        0.25,
        "Noise",
        "How far points deviate from the true pattern.",
        "data",
        Range(0, 1, step=0.01),
        when=SAMPLED,
    ),
    Setting(
        "rotation",
        0,
        "Rotation",
        "In degrees. Trees find slanted edges harder.",
        "data",
        Range(-180, 180),
        when={"data": _SAMPLED_SHAPES},
    ),
    Setting(
        "seed",
        1,
        "Seed",
        "Fixes the sample and every random choice in the fit.",
        "source",
        Range(0, 2**31 - 1),
    ),
    Setting(
        "edits",
        "",
        "Edits",
        "Points added, moved or erased.",
        "source",
        when=GENERATED,
        check=lambda text, settings: parse_edits(text, settings["task"]),
    ),
)
