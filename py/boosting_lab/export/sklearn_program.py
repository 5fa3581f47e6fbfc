"""The scikit-learn program that is closest to a run."""

from dataclasses import replace

from boosting_lab.errors import InputError
from boosting_lab.export.data import build_parsing_cell, format_transform_calls
from boosting_lab.export.lab_program import describe_fit
from boosting_lab.export.program import CodeCell, Program, format_constructor
from boosting_lab.export.pruning import build_sklearn_pruning_cells
from boosting_lab.export.results import build_metrics_cell, build_plot_cells
from boosting_lab.export.sklearn_differences import (
    find_differences,
    format_differences,
    get_tolerance,
    needs_imputation,
    supports_oob_score,
)
from boosting_lab.export.sklearn_estimator import build_estimator_call
from boosting_lab.export.spec import ProgramSpec

REQUIREMENTS = "This version needs only scikit-learn."
COMPARISON = """\
error = np.mean({row_error})
if abs(error - {lab_error:.5g}) > {tolerance:.2g}:
    print("That is far from the lab's {figure}. The first comment says why.")"""

ENCODER_IMPORTS = [
    "from sklearn.compose import make_column_transformer",
    "from sklearn.preprocessing import OneHotEncoder",
]
ENCODER = """\
one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
preprocessor = make_column_transformer(
    (one_hot, list(CATEGORIES)), remainder={remainder}
)"""
IMPUTER = 'SimpleImputer(strategy="median", keep_empty_features=True)'

WEIGHTED_FIT = """\
weights = compute_sample_weight({!r}, y_train)
model.fit(X_train, y_train, sample_weight=weights)"""


def build_program(spec: ProgramSpec, data: CodeCell) -> Program:
    boosting = spec.recipe.spec.is_boosting
    if boosting and len(spec.dataset.classes) - len(spec.absent_classes) == 1:
        raise InputError("scikit-learn boosts only when the training rows have two classes.")
    if spec.is_empty:
        raise InputError(
            "AdaBoost's first learner is no better than chance, which is an error in scikit-learn."
        )
    if not supports_oob_score(spec):
        spec = replace(spec, metrics={k: v for k, v in spec.metrics.items() if k != "oob"})
    model = build_estimator_call(spec)
    imports, cells = model.list_imports(), [build_parsing_cell(spec)]
    impute = needs_imputation(spec)
    if impute or spec.categorical:
        code = f"preprocessor = {IMPUTER}"
        imports += ["from sklearn.impute import SimpleImputer"] * impute
        if spec.categorical:
            code = ENCODER.format(remainder=IMPUTER if impute else '"passthrough"')
            imports += ENCODER_IMPORTS
        code += "\npreprocessor.fit(X_train)\n"
        code += format_transform_calls(spec, "preprocessor.transform")
        cells.append(CodeCell("Turn the columns into numbers that this model accepts.", code))
    if spec.recipe.weak_learner == "logistic" and not spec.axis_limit:
        imports.append("from sklearn.preprocessing import StandardScaler")
        code = "scaler = StandardScaler().fit(X_train)\n"
        code += format_transform_calls(spec, "scaler.transform")
        cells.append(CodeCell("Standardise the features, so that the solver converges.", code))

    fit = "model.fit(X_train, y_train)"
    if spec.recipe.class_weight and "class_weight" not in model.arguments:
        imports.append("from sklearn.utils.class_weight import compute_sample_weight")
        weights = spec.recipe_without_early_stopping.class_weight
        fit = WEIGHTED_FIT.format(
            dict(enumerate(weights)) if isinstance(weights, tuple) else weights
        )
    fit = f"{format_constructor(model.name, model.arguments)}\n{fit}"
    cells += [
        CodeCell(describe_fit(spec), fit),
        *build_sklearn_pruning_cells(spec),
        build_metrics_cell(spec),
        _build_comparison_cell(spec),
    ]
    cells += build_plot_cells(spec, staged=boosting)

    differences = format_differences(list(find_differences(spec)))
    text = f"{spec.description}\n{REQUIREMENTS}\n{differences}"
    return Program(CodeCell(text, "\n".join(["import numpy as np", *sorted(imports)])), data, cells)


def _build_comparison_cell(spec: ProgramSpec) -> CodeCell:
    sample = spec.scored_sample
    lab_error, prediction = spec.metrics[sample]["error"], f"model.predict(X_{sample})"
    row_error, figure = f"({prediction} - y_{sample}) ** 2", f"{sample} MSE of {lab_error:.5g}"
    if spec.classify:
        row_error, figure = f"{prediction} != y_{sample}", f"{sample} error of {lab_error:.2%}"
    code = COMPARISON.format(
        row_error=row_error,
        lab_error=lab_error,
        tolerance=max(get_tolerance(spec), 1e-12),
        figure=figure,
    )
    return CodeCell("Compare with the lab.", code)
