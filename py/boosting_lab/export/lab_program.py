"""A program that reproduces a run with this project's own estimators."""

from boosting_lab.estimators.conversion import get_equivalent_estimator
from boosting_lab.export.data import build_parsing_cell, format_transform_calls
from boosting_lab.export.program import CodeCell, Program, format_constructor
from boosting_lab.export.pruning import build_lab_pruning_cells
from boosting_lab.export.results import build_metrics_cell, build_plot_cells
from boosting_lab.export.spec import ProgramSpec

REQUIREMENTS = (
    "It needs numpy and Boosting Lab's engine. If the boosting_lab package is not installed, "
    "save boosting_lab.zip from the lab's Code panel in the working directory."
)
IMPORTS = """\
import sys

import numpy as np

sys.path.append("boosting_lab.zip")
from boosting_lab import {name}"""

DECODE_CATEGORIES = """\
def decode_categories(X):
    X = X.astype(object)
    for column, names in CATEGORIES.items():
        X[:, column] = [None if np.isnan(k) else {label} for k in X[:, column]]
    return X

"""
FIT_WITH_ABSENT_CLASSES = """\
absent = {absent}  # classes with no training row still count: add each, with weight 0
X = np.concatenate([X_train, X_train[[0] * len(absent)]])
weights = [1] * len(y_train) + [0] * len(absent)
model.fit(X, np.append(y_train, absent), sample_weight=weights{groups})"""


def build_program(spec: ProgramSpec, data: CodeCell) -> Program:
    recipe = spec.recipe_without_early_stopping
    name, arguments = get_equivalent_estimator(recipe, spec.classify)
    if recipe.spec.bootstraps:
        arguments["oob_score"] = True
    cells = [
        build_parsing_cell(spec),
        *_build_category_cells(spec),
        CodeCell(
            describe_fit(spec), f"{format_constructor(name, arguments)}\n{_format_fit_call(spec)}"
        ),
        *build_lab_pruning_cells(spec),
        build_metrics_cell(spec),
        *build_plot_cells(spec, staged=recipe.spec.is_ensemble),
    ]
    return Program(
        CodeCell(f"{spec.description}\n{REQUIREMENTS}", IMPORTS.format(name=name)), data, cells
    )


def describe_fit(spec: ProgramSpec) -> str:
    if "validation" not in spec.samples:
        return "Fit the model."
    recipe = spec.recipe
    return (
        "Fit the model. The lab held the validation rows out to decide when to stop; here the "
        "number of rounds is given. To stop early on other data, pass "
        f"validation_fraction={recipe.validation_fraction} and n_iter_no_change={recipe.patience}."
    )


def _format_fit_call(spec: ProgramSpec) -> str:
    has_groups = spec.bootstrap_groups is not None
    if spec.absent_classes:
        groups = (
            ",\n          groups=GROUPS + [max(GROUPS) + 1] * len(absent)" if has_groups else ""
        )
        return FIT_WITH_ABSENT_CLASSES.format(absent=spec.absent_classes, groups=groups)
    if has_groups:
        return "model.fit(X_train, y_train, groups=GROUPS)  # draw each group whole"
    return "model.fit(X_train, y_train)"


def _build_category_cells(spec: ProgramSpec) -> list[CodeCell]:
    if not spec.categorical:
        return []
    text, label = "A column of text is split by category.", "names[int(k)]"
    category_lists = (feature.categories or () for feature in spec.dataset.features)
    if any(list(names) != sorted(names) for names in category_lists):
        text += " Ties go by the order of the names, so a number in front keeps the lab's order."
        label = 'f"{k:04.0f} {names[int(k)]}"'
    code = DECODE_CATEGORIES.format(label=label) + format_transform_calls(spec, "decode_categories")
    return [CodeCell(text, code)]
