"""The options of `boosting-lab fit` that split the rows and transform the target."""

import argparse
from collections.abc import Callable
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.settings import SCHEMA

# Each option, with the values of --holdout that it applies to. It selects the first by default.
_HOLDOUTS_BY_OPTION = {
    "test_file": ("file",),
    "test_value": ("marked",),
    "split": SCHEMA["split"].when["holdout"],
}


def add_split_arguments(parser: argparse.ArgumentParser) -> None:
    target = parser.add_argument_group("transforming a numeric target")
    target.add_argument(
        "--transform",
        choices=[option.value for option in SCHEMA["transform"].options],
        help="predict its natural logarithm, or whether it is over --cutoff",
    )
    target.add_argument("--cutoff", type=float, metavar="NUMBER", help="else the median")

    split = parser.add_argument_group("the test rows")
    split.add_argument("--split", type=float, help="their share (0.25)")
    holdout = SCHEMA["holdout"]
    split.add_argument(
        "--holdout",
        choices=[option.value for option in holdout.options],
        help=f"which rows they are. {holdout.help} Default: {holdout.default}.",
    )
    split.add_argument(
        "--split-by", metavar="NAME", help="the column for --holdout last, group or marked"
    )
    split.add_argument("--test-value", metavar="VALUE", help="the mark of a test row")
    split.add_argument("--test-file", metavar="FILE", help="a second file that holds them")
    split.add_argument("--test-sheet", metavar="NAME", help="its sheet, if it is a workbook")


def get_split_options(
    args: argparse.Namespace, resolve_name: Callable[[str], str]
) -> dict[str, Any]:
    """Return keyword arguments of `prepare`. `resolve_name` turns a column's number into a name."""
    from boosting_lab.data.tables import read_table  # late, as the other commands do not need it

    given = [option for option in _HOLDOUTS_BY_OPTION if getattr(args, option) is not None]
    holdout = args.holdout or (_HOLDOUTS_BY_OPTION[given[0]][0] if given else "auto")
    for option in given:
        if holdout not in _HOLDOUTS_BY_OPTION[option]:
            flag = option.replace("_", "-")
            raise InputError(f"--{flag} does not apply to --holdout {holdout}.")
    if args.split_by is not None and holdout not in SCHEMA["splitby"].when["holdout"]:
        raise InputError("--split-by needs --holdout last, group or marked.")
    if args.split_by is None and holdout == "group":
        raise InputError("--holdout group needs --split-by, the column that names the groups.")
    if args.test_file is None and (holdout == "file" or args.test_sheet is not None):
        raise InputError("--holdout file and --test-sheet need --test-file.")
    test_table = args.test_file
    if args.test_sheet is not None:
        test_table = read_table(args.test_file, sheet=args.test_sheet)
    return {
        "test_share": SCHEMA["split"].default if args.split is None else args.split,
        "holdout": holdout,
        "split_by": None if args.split_by is None else resolve_name(args.split_by),
        "test_value": args.test_value,
        "test_table": test_table,
        "transform": args.transform or ("none" if args.cutoff is None else "cut"),
        "cutoff": args.cutoff,
    }
