"""The work behind `boosting-lab fit`: read the table, fit it, and report."""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, TextIO

from boosting_lab.cli.fit_scores import build_score_report, format_score_lines
from boosting_lab.cli.fit_tuning import format_tuning_lines
from boosting_lab.cli.predict import get_source, write_output
from boosting_lab.cli.table_options import get_split_options
from boosting_lab.data.dataset import Dataset
from boosting_lab.data.tables import Table, align, find_leaks, prepare, read_aligned, read_table
from boosting_lab.data.tables.column import Kind
from boosting_lab.data.tables.split_columns import list_default_features
from boosting_lab.ensembles import compute_importances
from boosting_lab.ensembles.parallel import distribute_rounds
from boosting_lab.errors import InputError
from boosting_lab.estimators.model_file import check_destination, save_model
from boosting_lab.inspection.evaluation import compute_baseline_error, compute_confusion_matrix
from boosting_lab.inspection.permutation import MAX_PERMUTED_ROWS, compute_permutation_importances
from boosting_lab.inspection.sampling import select_rows_for_model
from boosting_lab.runs.run import Run
from boosting_lab.runs.tables.final_model import build_final_estimator, requires_refit
from boosting_lab.runs.tables.predictions import predict_table
from boosting_lab.settings import SCHEMA, Settings
from boosting_lab.settings.schema import matches_condition
from boosting_lab.utils.formatting import format_count, truncate_text
from boosting_lab.utils.scheduling import run_to_completion

Report = dict[str, Any]

BAR_WIDTH = 24  # characters
MAIN_SETTINGS = ("method", "trees", "depth", "rate", "loss", "quantile", "seed")
MAX_LISTED_ITEMS = 12
READ_OPTIONS = (
    *("header", "decimal", "day_first", "missing", "sheet", "encoding"),
    *("merge_case", "keep_na", "detect_missing", "detect_formats"),
    *("detect_structure", "allow_damaged"),
)


def load_training_data(args: argparse.Namespace, seed: int) -> tuple[Table, Dataset]:
    options = {key: value for key in READ_OPTIONS if (value := getattr(args, key)) is not None}
    table = read_table(get_source(args.file), **options)

    def resolve_name(name: str) -> str:
        is_number = name.isdecimal() and 1 <= int(name) <= len(table.columns)
        return (
            table.names[int(name) - 1]
            if is_number and not table.find_column(name)
            else table[name].name
        )

    target = resolve_name(args.target) if args.target is not None else table.target
    split_options = get_split_options(args, resolve_name)
    default_names = list_default_features(
        table, target, split_options["holdout"], split_options["split_by"]
    )
    selected_names = {*default_names, *map(resolve_name, args.keep)} - {
        *map(resolve_name, args.drop)
    }
    kinds: dict[str, Kind] = dict.fromkeys(map(resolve_name, args.categorical), "categorical")
    kinds.update(dict.fromkeys(map(resolve_name, args.numeric), "numeric"))
    features = [name for name in table.names if name in selected_names]
    return table, prepare(
        table, target, args.task, features=features, kinds=kinds, seed=seed, **split_options
    )


def load_new_table(path: str, sheet: str | None, dataset: Dataset) -> Table:
    """Read the file of --predict as the training file was read, or refuse it."""
    assert dataset.schema
    try:
        table = read_aligned(get_source(path), dataset.schema, sheet)
        align(table, dataset)
    except InputError as error:
        raise InputError(f"--predict: {error}") from None
    return table


def fit_dataset(dataset: Dataset, settings: Settings, n_jobs: int) -> Run:
    run = Run(settings, dataset)
    if run.fit:
        distribute_rounds(run.fit, n_jobs)
    while not run.is_done:
        _show_progress(run)
        run.advance_fit(seconds=0.1)
    _show_progress(run)
    return run


def check_save_path(args: argparse.Namespace) -> None:
    """Refuse the path of --save before a long fit, and never let it overwrite an input."""
    if args.save == "-":
        raise InputError("--save needs a file name; it cannot write to standard output.")
    check_destination(args.save)
    inputs = [Path(path) for path in (args.file, args.predict, args.test_file) if path]
    if Path(args.save).exists() and any(p.exists() and p.samefile(args.save) for p in inputs):
        raise InputError(f"--save {args.save} would overwrite an input table.")


def apply_final_model(run: Run, save_path: str | None, table: Table | None) -> Report:
    """Save the model, and write `table` with its predictions to standard output, as requested."""
    estimator = run_to_completion(build_final_estimator(run, run.best_round))
    training_summary, report = vars(estimator)["training_summary_"], Report()
    if save_path is not None:
        save_model(estimator, save_path)
        report["saved"] = {"path": save_path, "training": training_summary}
    if table is not None:
        summary, csv = run_to_completion(predict_table(estimator, table))
        write_output(csv)
        report["predictions"] = {
            "rows": summary.row_count,
            "checked_rows": summary.labelled_count,
            "error": _get_finite_or_none(summary.error),
            "notes": [training_summary] * requires_refit(run) + summary.notes,
        }
    return report


def build_report(table: Table, run: Run) -> Report:
    dataset, settings = run.dataset, run.settings
    model, train, test = run.get_model_at(run.best_round), dataset.train, dataset.test

    def get_final_error(sample: Any) -> float | None:
        curve = run.scores.get_curves()["error"].get(sample)
        return None if curve is None else _get_finite_or_none(curve[run.best_round])

    assert dataset.schema
    used = {column.name for column in dataset.schema.columns}
    shares = compute_importances(model, len(dataset.features)).tolist()
    notes = [*map(str, table.notes), *dataset.notes]
    if halved_count := sum(member.step_halved for member in model.members):
        notes.append(
            f"The step was halved in {format_count(halved_count, 'round')}, as the loss rose."
        )
    if settings["bins"] == "auto" and (bins := run.recipe.max_bins):
        notes.append(
            f"The table is large, so splits try {bins} bins. --bins exact tries all values."
        )
    changed_keys = [
        key
        for key, setting in SCHEMA.items()
        if setting.group == "more" and settings[key] != setting.get_default(settings)
    ]
    return {
        "rows": len(train) + len(test),
        "train_rows": len(train),
        "test_rows": len(test),
        "duplicate_rows": table.duplicates,
        "split": asdict(dataset.split) if dataset.split else None,
        "target": dataset.target,
        "transform": asdict(dataset.target_transform) if dataset.target_transform else None,
        "task": settings["task"],
        "classes": list(dataset.classes),
        "features": [
            {"name": f.name, "kind": "numeric" if f.categories is None else "categorical"}
            for f in dataset.features
        ],
        "left_out": [
            {
                "name": column.name,
                "reason": column.left_out
                or ("splits the rows" if column.name == dataset.split_column else "dropped"),
            }
            for column in table.columns
            if column.name not in used
        ],
        "leaks": [
            {"name": leak.feature, "score": leak.score, "message": str(leak)}
            for leak in find_leaks(dataset)
        ],
        "settings": {
            key: settings[key]
            for key in (*MAIN_SETTINGS, *changed_keys)
            if matches_condition(SCHEMA[key].when, settings)
        },
        "train_error": get_final_error("train"),
        "test_error": get_final_error("test"),
        "oob_error": get_final_error("oob"),
        "baseline_error": _get_finite_or_none(
            compute_baseline_error(train.y, test.y, len(dataset.classes))
        ),
        **build_score_report(run),
        "confusion": compute_confusion_matrix(model.predict(test.X), test.y).tolist()
        if dataset.classes and len(test)
        else None,
        "permutation_importances": _compute_permutation_importances(run),
        "importances": {f.name: share for f, share in zip(dataset.features, shares, strict=True)},
        "notes": [note for note in dict.fromkeys([*notes, run.stop_reason]) if note],
    }


def _compute_permutation_importances(run: Run) -> dict[str, float] | None:
    """Return each feature's mean rise in test error, largest first; None without test rows."""
    model, test = run.get_model_at(run.best_round), run.dataset.test
    if not len(test):
        return None
    rows = select_rows_for_model(model, len(test), MAX_PERMUTED_ROWS)
    increases = compute_permutation_importances(
        model, test.X[rows], test.y[rows], seed=run.recipe.seed
    )
    pairs = zip(run.dataset.features, increases, strict=True)
    means = [(feature.name, float(increase.mean())) for feature, increase in pairs]
    return dict(sorted(means, key=lambda item: -item[1]))


def print_report(report: Report, output: TextIO) -> None:
    encoding = output.encoding or "utf-8"  # a terminal may not have every letter of a label
    print(
        "\n".join(_format_lines(report)).encode(encoding, "replace").decode(encoding), file=output
    )


def _format_lines(report: Report) -> Iterator[str]:
    classes, features = report["classes"], report["features"]
    categorical_count = sum(feature["kind"] == "categorical" for feature in features)
    task_description = f"{len(classes)} classes" if classes else "regression"
    yield f"Target    {truncate_text(report['target'], 60)} ({task_description})"
    yield "Rows      {rows:,} ({train_rows:,} train, {test_rows:,} test)".format(**report)
    if report["test_rows"] or report["split"]["strategy"] == "none":
        yield f"Split     {report['split']['description']}"
    yield f"Features  {len(features)} ({categorical_count} categorical)"
    for column in report["left_out"]:
        yield f"Left out  {truncate_text(column['name'], 60)}: {column['reason']}"
    for leak in report["leaks"][:MAX_LISTED_ITEMS]:
        yield f"Leak?     {leak['message']}"
    yield "Model     " + ", ".join(f"{key} {value}" for key, value in report["settings"].items())

    yield "\nError rate" if classes else "\nMean squared error"
    baseline = "always the most frequent class" if classes else "always the mean"
    labels = {
        "train": "train",
        "oob": "out of bag",
        "test": "test",
        "baseline": f"test, {baseline}",
    }
    errors = {
        label: f"{error:.2%}" if classes else _format_number(error)
        for key, label in labels.items()
        if (error := report[f"{key}_error"]) is not None
    }
    width = max([10, *map(len, errors.values())])
    yield from (f"  {error:>{width}}  {label}" for label, error in errors.items())
    yield from format_score_lines(report, _format_number)

    if "cv" in report:
        yield from format_tuning_lines(report["cv"], _format_number)

    if report["confusion"] and len(classes) <= MAX_LISTED_ITEMS:
        yield "\nTest rows: actual class down, predicted class across"
        names = [truncate_text(name, 12) for name in classes]
        width = max(7, *map(len, names))
        for name, row in zip(["", *names], [names, *report["confusion"]], strict=True):
            yield f"  {name:<{width}}" + "".join(f"  {cell:>{width}}" for cell in row)

    format_percent = "{:.1%}".format
    if increases := report["permutation_importances"]:
        title = "Importance: rise in test error when the column is shuffled"
        yield from _format_ranking(title, increases, format_percent if classes else _format_number)
    title = "Share of the fall in impurity in training, which flatters columns with many values"
    yield from _format_ranking(title, report["importances"], format_percent)

    notes = report["notes"]
    if duplicate_count := report["duplicate_rows"]:
        notes = [*notes, f"Rows that repeat an earlier one: {duplicate_count:,}."]
    if notes:
        yield "\nNotes"
        yield from (f"  - {note}" for note in notes)

    if saved := report.get("saved"):
        yield f"\nSaved {saved['path']}. {saved['training']}"
    if predictions := report.get("predictions"):
        yield f"\nPredicted {format_count(predictions['rows'], 'row')}"
        if (error := predictions["error"]) is not None:
            text = (
                f"Error rate {error:.2%}"
                if classes
                else f"Mean squared error {_format_number(error)}"
            )
            row_count = format_count(predictions["checked_rows"], "row")
            yield f"  {text} on the {row_count} with a target"
        yield from (f"  - {note}" for note in predictions["notes"])


def _format_ranking(
    title: str, values: dict[str, float], format_value: Callable[[float], str]
) -> Iterator[str]:
    ranked = sorted(values.items(), key=lambda item: -item[1])[:MAX_LISTED_ITEMS]
    yield f"\n{title}" + (
        f" (the top {MAX_LISTED_ITEMS})" if len(values) > MAX_LISTED_ITEMS else ""
    )
    width = max(6, *(len(format_value(value)) for _, value in ranked))
    for name, value in ranked:
        bar = "#" * round(BAR_WIDTH * value / ranked[0][1]) if value > 0 else ""
        yield f"  {format_value(value):>{width}}  {bar:<{BAR_WIDTH}}  {truncate_text(name, 44)}"


def _show_progress(run: Run) -> None:
    if sys.stderr.isatty():
        filled = "#" * (BAR_WIDTH * run.round_count // run.planned_rounds)
        bar = f"Fitting [{filled:.<{BAR_WIDTH}}] {run.round_count}/{run.planned_rounds}"
        print(
            f"\r{' ' * len(bar)}\r" if run.is_done else f"\r{bar}",
            end="",
            file=sys.stderr,
            flush=True,
        )


def _format_number(value: float) -> str:
    """The squared error of a price runs to billions, and is easier read without an exponent."""
    return f"{value:,.0f}" if 1e4 <= value < 1e15 else f"{value:,.5g}"


def _get_finite_or_none(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
