"""The cells that repeat the page's cross-validation, on the page's own folds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from boosting_lab.ensembles import METRICS, Recipe
from boosting_lab.ensembles.metrics import Metric
from boosting_lab.estimators.conversion import get_equivalent_estimator
from boosting_lab.export.program import CodeCell, Program
from boosting_lab.export.sklearn_estimator import build_estimator_call, uses_histogram_boosting
from boosting_lab.export.spec import ProgramSpec
from boosting_lab.utils.arrays import Bools, Ints

Split = tuple[Ints, Ints]  # the indices of training and of validation rows
Call = tuple[str, dict[str, object]]  # a class name and its keyword arguments

PREVIEW_LENGTH = 30  # rows


@dataclass(frozen=True)
class TuningSpec:
    """A search. Indices count all the training rows, with any that early stopping held out.

    Attributes:
        labels: One for each recipe.
        simplicity_order: The recipes' indices, simplest first.
        inner_folds: For nested cross-validation, the folds within each fold's training rows.
        subset_folds: For a learning curve, the folds at each number of training rows.
        validation_mask: The rows that the run on screen held out, or None.
    """

    recipes: list[Recipe]
    labels: list[str]
    simplicity_order: list[int]
    metric: Metric
    folds: list[Split]
    inner_folds: list[list[Split]]
    subset_folds: dict[int, list[Split]]
    validation_mask: Bools | None


PARSE_FOLD = """\
def parse_fold(text):
    roles = np.array(list(text))
    return np.flatnonzero(roles == "t"), np.flatnonzero(roles == "v")

"""
RESTORE_ROWS = """\
order = np.concatenate(parse_fold(EARLY_STOPPING)).argsort()
X_all = np.concatenate([X_train, X_validation])[order]
y_all = np.concatenate([y_train, y_validation])[order]"""
LAB_SCORE = """\
def score_fold(estimator, train, validation):
{fit}
    predictions = estimator.{predict}
    return METRICS[{key!r}]{positive}.compute_score(predictions, y_all[validation])
"""
LAB_FIT = "    estimator.fit(X_all[train], y_all[train]{options})"
LAB_FIT_WITH_ABSENT_CLASSES = """\
    # A class with no training row still counts: add it, with weight 0.
    absent = np.setdiff1d(range(len(CLASSES)), y_all[train])
    weights = [1] * len(train) + [0] * len(absent)
    y = np.append(y_all[train], absent)
    train = np.append(train, train[[0] * len(absent)])
    estimator.fit(X_all[train], y, weights{options})"""
SKLEARN_SCORE = """\
def score_fold(estimator, train, validation):
    estimator.fit(X_all[train], y_all[train]{options})
    return {conversion}{scorer}(estimator, X_all[validation], y_all[validation])
"""
CROSS_VALIDATE = """
def cross_validate(estimator, folds):
    return np.array([score_fold(estimator, *parse_fold(f)) for f in folds])

def print_scores(name, scores):
    mean, deviation = np.nanmean(scores), np.nanstd(scores, ddof=1)
    print(f"{{name}}: {label} {{mean:{spec}}} +/- {{deviation:{spec}}}")"""
SEARCH = """\
def search(folds):
    scores = {{name: cross_validate(c, folds) for name, c in candidates.items()}}
    losses = {{name: {sign}np.nanmean(s) for name, s in scores.items()}}

    def find_simplest(limit):
        return next(n for n in losses if losses[n] <= limit + abs(limit) * 1e-9)

    best = find_simplest(np.nanmin(list(losses.values())))
    defined = scores[best][~np.isnan(scores[best])]
    standard_error = np.nan_to_num(defined.std(ddof=1) / len(defined) ** 0.5)
    return scores, best, find_simplest(losses[best] + standard_error)

scores, best, one_se = search(FOLDS)
for name in scores:
    print_scores(name, scores[name])
print(f"Best: {{best}}\\nSimplest within one standard error: {{one_se}}")"""
NESTED = """\
nested_scores = [
    score_fold(candidates[search(inner_folds)[1]], *parse_fold(fold))
    for fold, inner_folds in zip(FOLDS, INNER_FOLDS)
]
print_scores("Nested", nested_scores)"""
LEARNING_CURVE = """\
(estimator,) = candidates.values()
for row_count, folds in SUBSET_FOLDS.items():
    print_scores(f"{row_count} rows", cross_validate(estimator, folds))"""


def add_tuning(
    program: Program, spec: ProgramSpec, tuning: TuningSpec, uses_sklearn: bool, is_preview: bool
) -> Program:
    """The program of `spec`, with the search before any plot, which waits to be closed."""
    imports, calls = (_list_sklearn_calls if uses_sklearn else _list_lab_calls)(spec, tuning)
    if uses_sklearn:
        scoring_imports, scoring = _format_sklearn_scoring(spec, tuning, calls)
        imports += scoring_imports
    else:
        scoring = _format_lab_scoring(spec, tuning)
        imports.append("from boosting_lab.ensembles import METRICS")
    metric = tuning.metric
    setup = "X_all, y_all = X_train, y_train" if tuning.validation_mask is None else RESTORE_ROWS
    report = CROSS_VALIDATE.format(
        label=metric.label, spec=".2%" if metric.is_percentage else ".5g"
    )
    cells = [
        CodeCell("Cross-validation uses the training rows only.", PARSE_FOLD + setup),
        CodeCell("Fit to a fold's training rows, and score on the others.", scoring + report),
        CodeCell("The candidates, simplest first.", _format_candidates(calls, tuning)),
    ]
    if tuning.subset_folds:
        cells.append(CodeCell("The learning curve.", LEARNING_CURVE))
    else:
        search = SEARCH.format(sign="-" * metric.greater_is_better)
        cells.append(CodeCell("Score every candidate on the same folds, and choose.", search))
    if tuning.inner_folds:
        text = "Nested cross-validation: repeat the search without each fold, and score its choice."
        cells.append(CodeCell(text, NESTED))
    end = len(program.cells) - program.cells[-1].code.endswith("plt.show()")
    data = CodeCell(
        f"{program.data.text} A fold has a letter for each training row: t to train on it, v to "
        "validate on it, and - for neither.",
        f"{program.data.code}\n\n{_format_folds(spec, tuning, uses_sklearn, is_preview)}",
    )
    header_lines = program.header.code.splitlines()
    header_lines += sorted(set(imports) - set(header_lines))
    header = replace(program.header, code="\n".join(header_lines))
    return Program(header, data, [*program.cells[:end], *cells, *program.cells[end:]])


def _list_lab_calls(spec: ProgramSpec, tuning: TuningSpec) -> tuple[list[str], list[Call]]:
    calls = [get_equivalent_estimator(recipe, spec.classify) for recipe in tuning.recipes]
    return [f"from boosting_lab import {name}" for name, _ in calls], calls


def _list_sklearn_calls(spec: ProgramSpec, tuning: TuningSpec) -> tuple[list[str], list[Call]]:
    imports, calls = [], []
    for recipe in tuning.recipes:
        candidate = replace(spec, recipe=recipe, metrics={})
        call = build_estimator_call(candidate)
        arguments = {key: value for key, value in call.arguments.items() if key != "oob_score"}
        if "max_samples" in arguments:
            arguments["max_samples"] = recipe.max_samples  # a fold has fewer rows
        if recipe.validation_fraction and recipe.spec.fits_residuals:
            arguments["validation_fraction"] = recipe.validation_fraction
            arguments["n_iter_no_change"] = recipe.patience
            arguments |= {"early_stopping": True} if uses_histogram_boosting(candidate) else {}
        imports += call.list_imports()
        calls.append((call.name, arguments))
    return imports, calls


def _format_candidates(calls: list[Call], tuning: TuningSpec) -> str:
    shared = {
        key: value
        for key, value in calls[0][1].items()
        if all((key, value) in arguments.items() for _, arguments in calls)
    }
    lines = ["shared = dict("]
    lines += [*(f"    {key}={value!r}," for key, value in shared.items()), ")", "candidates = {"]
    for index in tuning.simplicity_order:
        name, arguments = calls[index]
        own = "".join(f"{key}={value!r}, " for key, value in arguments.items() if key not in shared)
        lines.append(f"    {tuning.labels[index]!r}: {name}({own}**shared),")
    lines.append("}")
    return "\n".join(lines)


def _format_lab_scoring(spec: ProgramSpec, tuning: TuningSpec) -> str:
    train, metric = spec.dataset.train, tuning.metric
    options = ", groups=ALL_GROUPS[train]" * (train.groups is not None)
    options += ", time_ordered=True" * train.time_ordered
    all_folds = (tuning.folds, *tuning.inner_folds, *tuning.subset_folds.values())
    class_counts = (len(np.unique(train.y[rows])) for folds in all_folds for rows, _ in folds)
    has_absent_class = min(class_counts) < len(spec.dataset.classes)
    is_default_positive = metric.positive_class in (None, 1)
    return LAB_SCORE.format(
        fit=(LAB_FIT_WITH_ABSENT_CLASSES if has_absent_class else LAB_FIT).format(options=options),
        predict="predict_proba(X_all[validation])"
        if spec.classify
        else "predict(X_all[validation])[:, None]",
        key=next(key for key, each in METRICS.items() if each.label == metric.label),
        positive="" if is_default_positive else f".with_positive_class({metric.positive_class})",
    )


def _format_sklearn_scoring(
    spec: ProgramSpec, tuning: TuningSpec, calls: list[Call]
) -> tuple[list[str], str]:
    """The imports, and the code."""
    metric, class_count = tuning.metric, len(spec.dataset.classes)
    imports = ["from sklearn.metrics import get_scorer"]
    scorer, options = f"get_scorer({metric.get_scoring(class_count)!r})", ""
    if class_count == 2 and metric.positive_class == 0:
        imports = [f"from sklearn.metrics import make_scorer, {metric.scoring}_score"]
        scorer = f"make_scorer({metric.scoring}_score, pos_label=0)"
    pairs = zip(tuning.labels, tuning.recipes, calls, strict=True)
    weighted = [name for name, r, call in pairs if r.class_weight and "class_weight" not in call[1]]
    if weighted:  # these estimators have no class_weight
        imports.append("from sklearn.utils.class_weight import compute_sample_weight")
        options = ', compute_sample_weight("balanced", y_all[train])'
        if len(weighted) < len(calls):
            options += (
                f"\n                  if estimator in map(candidates.get, {weighted}) else None"
            )
    conversion = "" if metric.greater_is_better else "1 - " if metric.is_percentage else "-"
    return imports, SKLEARN_SCORE.format(options=options, conversion=conversion, scorer=scorer)


def _format_folds(
    spec: ProgramSpec, tuning: TuningSpec, uses_sklearn: bool, is_preview: bool
) -> str:
    train = spec.dataset.train
    length = PREVIEW_LENGTH if is_preview else len(train)
    ellipsis = "..." * (length < len(train))

    def format_fold(fold: Split) -> str:
        roles = np.full(len(train), b"-")
        roles[fold[0]], roles[fold[1]] = b"t", b"v"
        return f'"{roles[:length].tobytes().decode()}{ellipsis}"'

    def format_list(folds: Sequence[Split], indent: str = "") -> str:
        items = "".join(f"{indent}    {format_fold(fold)},\n" for fold in folds)
        return f"[\n{items}{indent}]"

    if tuning.subset_folds:
        items = (f"    {n}: {format_list(f, '    ')}," for n, f in tuning.subset_folds.items())
        lines = ["SUBSET_FOLDS = {", *items, "}"]
    else:
        lines = [f"FOLDS = {format_list(tuning.folds)}"]
    if tuning.inner_folds:
        lines += [
            "INNER_FOLDS = [",
            *(f"    {format_list(f, '    ')}," for f in tuning.inner_folds),
            "]",
        ]
    if (mask := tuning.validation_mask) is not None:
        lines.append(
            f"EARLY_STOPPING = {format_fold((np.flatnonzero(~mask), np.flatnonzero(mask)))}"
        )
    if train.groups is not None and not uses_sklearn:
        lines.append(f"ALL_GROUPS = np.array({train.groups[:length].tolist()}{ellipsis})")
    return "\n".join(lines)
