"""`boosting-lab predict`: write a table with a saved model's predictions to standard output."""

import argparse
import sys
from typing import IO

from boosting_lab.utils.formatting import format_count
from boosting_lab.utils.scheduling import run_to_completion


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a model file, from fit --save, the page or save_model")
    parser.add_argument("file", help="the table to predict; - for standard input")
    parser.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    parser.add_argument("--shap", action="store_true", help="add each row's SHAP values")


def get_source(path: str) -> str | IO[bytes]:
    return sys.stdin.buffer if path == "-" else path


def write_output(text: str) -> None:
    """Write UTF-8 to standard output, whatever its locale."""
    data = memoryview(text.encode(errors="replace"))
    while data:  # a write is partial if the pipe closes during it; the next one then raises
        data = data[sys.stdout.buffer.write(data) :]
    sys.stdout.buffer.flush()


def run_command(args: argparse.Namespace) -> None:
    # Imported late, so that the other commands start without the engine.
    from boosting_lab.data.tables.loading import read_source
    from boosting_lab.estimators.model_file import load_model
    from boosting_lab.runs.tables.predictions import predict_table, read_table_for

    estimator = load_model(args.model)
    content = read_source(get_source(args.file))
    assert isinstance(content, bytes)
    table = run_to_completion(read_table_for(estimator, content, args.sheet))
    summary, csv = run_to_completion(predict_table(estimator, table, args.shap))
    write_output(csv)
    lines = [f"Predicted {format_count(summary.row_count, 'row')}"]
    if summary.labelled_count:
        score = f"Mean squared error {summary.error:.4g}"
        if estimator.model_.n_classes:
            score = f"Error rate {summary.error:.2%}"
        lines.append(
            f"  {score} on the {format_count(summary.labelled_count, 'row')} with a target"
        )
    print(*lines, *(f"  - {note}" for note in summary.notes), sep="\n", file=sys.stderr)
