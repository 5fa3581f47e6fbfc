"""`boosting-lab fit`: fit a table from the command line, with the lab's own defaults."""

import argparse
import json
import sys

from boosting_lab.cli.table_options import add_split_arguments
from boosting_lab.errors import InputError
from boosting_lab.settings import SCHEMA, Settings, parse_settings
from boosting_lab.settings.schema import Setting, matches_condition

# The options that are settings of the lab, under the same names as in its links.
MODEL_SETTINGS = (
    *("method", "trees", "depth", "rate", "loss", "quantile"),
    *("features", "leaf", "minsplit", "maxleaves", "mingain", "alpha", "classweight"),
    *("maxsamples", "subsample", "bins", "seed"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", help="a CSV, TSV, space-aligned or .xlsx file; - for standard input"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--save", metavar="MODEL", help="write the fitted model to this file")
    parser.add_argument(
        "--predict",
        metavar="NEW",
        help="write this file with predictions to standard output as CSV, "
        "and the report to standard error",
    )
    parser.add_argument(
        "--jobs",
        type=int,
        default=1,
        metavar="N",
        help="processes for forests and folds; -1 for all cores",
    )
    parser.add_argument(
        "--predict-sheet", metavar="NAME", help="the sheet of NEW, if it is a workbook"
    )

    table = parser.add_argument_group("what to predict, and from what")
    table.add_argument("--target", metavar="NAME", help="a column's name or number (else guessed)")
    table.add_argument("--task", choices=("classification", "regression"), help="else guessed")
    for name, purpose in (
        ("drop", "leave a column out"),
        ("keep", "use a column that is left out by default"),
        ("categorical", "read a column as categories"),
        ("numeric", "read a column as numbers"),
    ):
        table.add_argument(f"--{name}", metavar="NAME", action="append", default=[], help=purpose)
    add_split_arguments(parser)

    model = parser.add_argument_group("the model")
    for key in MODEL_SETTINGS:
        setting = SCHEMA[key]
        choices = [option.value for option in setting.options] or None
        model.add_argument(f"--{key}", choices=choices, help=_format_help(setting))

    tuning = parser.add_argument_group("cross-validation, on the training rows")
    tuning.add_argument("--cv", type=int, metavar="FOLDS", help="report each fold's score")
    tuning.add_argument(
        "--grid",
        metavar="KEY=VALUES",
        action="append",
        default=[],
        help="such as depth=2,3,4: cross-validate every combination (5 folds), and fit the best",
    )
    tuning.add_argument(
        "--one-se", action="store_true", help="fit the simplest within one standard error of that"
    )
    tuning.add_argument(
        "--leaderboard", action="store_true", help="rank every method, lightly tuned, and baselines"
    )
    tuning.add_argument("--nested", action="store_true", help="score the search itself")
    tuning.add_argument(
        "--metric",
        choices=[option.value for option in SCHEMA["metric"].options],
        help="what the folds are scored by. Default: error, or balanced_accuracy for a rare class.",
    )

    reading = parser.add_argument_group("how to read the file, where it is ambiguous")
    reading.add_argument(
        "--header", action=argparse.BooleanOptionalAction, help="the first row names the columns"
    )
    reading.add_argument("--decimal", choices=(".", ","), metavar="MARK", help=". or ,")
    reading.add_argument(
        "--day-first", action=argparse.BooleanOptionalAction, help="01/02/2024 is 1 February"
    )
    reading.add_argument(
        "--missing", metavar="CODE", action="append", default=[], help="such as --missing=-999"
    )
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    reading.add_argument(
        "--encoding", metavar="NAME", help="such as cp1252; any detects among more code pages"
    )
    for name, purpose in (
        ("merge-case", "Yes and yes are one category"),
        ("keep-na", "NA is a category, not a missing value"),
        ("detect-missing", "outlying codes such as -999, and <null>, are missing values"),
        ("detect-formats", "infer formats from a column's pattern, as in 1.395 beside 900"),
        ("detect-structure", "apply a sep= line, ARFF and Orange headers, and merged cells"),
        ("allow-damaged", "read invalid bytes, overlong rows and formulas with no saved value"),
    ):
        reading.add_argument(f"--{name}", action=argparse.BooleanOptionalAction, help=purpose)


def _format_help(setting: Setting) -> str:
    default = setting.default or (setting.range.zero if setting.range else "")
    qualifier = ", or another to suit the method" if setting.special_defaults else ""
    return f"{setting.help} Default: {default}{qualifier}.".replace("√d", "sqrt(d)")


def _format_unused_note(key: str, settings: Settings) -> str:
    """Name the option whose value makes the setting `key` inapplicable."""
    cause = next(name for name, values in SCHEMA[key].when.items() if settings[name] not in values)
    return f"--{key} has no effect with --{cause} {settings[cause]}."


def run_command(args: argparse.Namespace) -> None:
    # Imported late, so that the other commands start without the engine.
    from boosting_lab.cli import fit_report, fit_tuning, leaderboard

    given = {key: getattr(args, key) for key in MODEL_SETTINGS if getattr(args, key) is not None}
    if args.jobs == 0:
        raise InputError("--jobs must be a count of processes, or -1 for all cores; got 0.")
    if args.predict_sheet is not None and args.predict is None:
        raise InputError("--predict-sheet needs --predict.")
    if args.predict == args.file == "-":
        raise InputError("FILE and --predict cannot both be standard input.")
    if args.save is not None:
        fit_report.check_save_path(args)
    grid = fit_tuning.parse_grid(args, given, MODEL_SETTINGS)
    seed = parse_settings(given)["seed"]  # refuses an invalid option before a long read
    table, dataset = fit_report.load_training_data(args, seed)
    task = "classification" if dataset.classes else "regression"
    settings = parse_settings({**given, "task": task})
    if given.get("loss", settings["loss"]) != settings["loss"]:  # a link would ignore it
        raise InputError(f"--loss {given['loss']} does not apply to {task}. See --task.")
    new_table = None
    if args.predict is not None:  # before the fit, so that a wrong file is refused at once
        new_table = fit_report.load_new_table(args.predict, args.predict_sheet, dataset)
    tuning: fit_report.Report = {}
    if args.leaderboard:
        options = {"folds": args.cv or settings["folds"], "metric": args.metric or "auto"}
        tuning["leaderboard"] = leaderboard.build_leaderboard_report(
            {**settings, **options}, dataset, args.jobs
        )
    if args.cv or grid:
        settings, tuning["cv"] = fit_tuning.tune_settings(
            args, dataset, {**given, "task": task}, grid
        )
    fitted_run = fit_report.fit_dataset(dataset, settings, args.jobs)
    report = fit_report.build_report(table, fitted_run) | tuning
    report["notes"] += [
        _format_unused_note(key, settings)
        for key in given
        if not matches_condition(SCHEMA[key].when, settings)
    ]
    output = sys.stdout
    if args.save is not None or new_table is not None:
        report |= fit_report.apply_final_model(fitted_run, args.save, new_table)
    if new_table is not None:
        output = sys.stderr
    if args.json:
        print(json.dumps(report, allow_nan=False), file=output)
    else:
        fit_report.print_report(report, output)
        if args.leaderboard:
            print(f"\n{leaderboard.format_leaderboard(report['leaderboard'])}", file=output)
