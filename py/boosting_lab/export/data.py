"""The data embedded in a program, and the code that reads it.

Users' text appears only here, and only through repr, so it can never be anything but a string.
"""

from collections.abc import Generator, Sequence

import numpy as np

from boosting_lab.data.dataset import Rows
from boosting_lab.export.program import LINE_WIDTH, CodeCell
from boosting_lab.export.spec import ProgramSpec
from boosting_lab.utils.arrays import Ints

VALUES_PER_CHUNK = 30_000
GROUPS_PER_LINE = 10


def build_data_cell(
    spec: ProgramSpec, max_rows: int | None, groups: Ints | None
) -> Generator[None, None, CodeCell]:
    """Format the data as Python literals. Yields between chunks of rows.

    Args:
        max_rows: Truncates each sample, for a preview.
        groups: Each training row's group, shape (n_rows,), if the program uses them.
    """
    dataset = spec.dataset
    lines = [_format_list("FEATURES = ", [feature.name for feature in dataset.features])]
    lines.append(f"TARGET = {dataset.target!r}")
    text = "The data: a line for each row, with its features and then its target."
    if spec.classify:
        lines.append(_format_list("CLASSES = ", dataset.classes))
        text += " A class is its index in CLASSES."
    if spec.categorical:
        lines.append("CATEGORIES = {")
        for i in spec.categorical:
            lines.append(_format_list(f"{i}: ", dataset.features[i].categories or (), "    ") + ",")
        lines.append("}")
        text += " A category is its index in its column's list in CATEGORIES."
    if spec.has_missing:
        text += " A missing value is nan."
    for name, rows in spec.samples.items():
        block = yield from _format_rows(rows, max_rows)
        lines.append(f'\n{name.upper()} = """\n{block}"""')
    if groups is not None:
        text += (
            " GROUPS has a number for each training row, which copies of a row, or a group, share."
        )
        lines.append(f"\nGROUPS = [\n{_format_groups(groups, max_rows)}]")
    return CodeCell(text, "\n".join(lines))


def build_parsing_cell(spec: ProgramSpec) -> CodeCell:
    target = "rows[:, -1].astype(int)" if spec.classify else "rows[:, -1]"
    lines = [
        "def parse_rows(text):",
        '    rows = np.loadtxt(text.splitlines(), delimiter=",", ndmin=2)',
        f"    return rows[:, :-1], {target}",
        "",
        *(f"X_{name}, y_{name} = parse_rows({name.upper()})" for name in spec.samples),
    ]
    return CodeCell("Read the rows.", "\n".join(lines))


def format_transform_calls(spec: ProgramSpec, function: str) -> str:
    """Code that replaces every sample's features with `function` of them."""
    return "\n".join(f"X_{name} = {function}(X_{name})" for name in spec.samples)


def _format_list(prefix: str, names: Sequence[str], indent: str = "") -> str:
    single_line = f"{indent}{prefix}{list(names)!r}"
    if len(single_line) < LINE_WIDTH:
        return single_line
    lines = [""]
    for item in (f"{name!r}, " for name in names):
        if lines[-1] and len(indent + lines[-1] + item) > LINE_WIDTH - 4:
            lines.append("")
        lines[-1] += item
    inner = "".join(f"{indent}    {line.rstrip()}\n" for line in lines)
    return f"{indent}{prefix}[\n{inner}{indent}]"


def _format_groups(groups: Ints, max_rows: int | None) -> str:
    labels = [f"{group}," for group in groups[:max_rows].tolist()]
    if len(labels) < len(groups):
        labels.append("...")
    starts = range(0, len(labels), GROUPS_PER_LINE)
    return "".join(f"    {' '.join(labels[i : i + GROUPS_PER_LINE])}\n" for i in starts)


def _format_rows(rows: Rows, max_rows: int | None) -> Generator[None, None, str]:
    table = np.column_stack([rows.X[:max_rows], rows.y[:max_rows]])
    chunk_rows = max(1, VALUES_PER_CHUNK // table.shape[1])
    chunks = []
    for start in range(0, len(table), chunk_rows):
        if start:
            yield None
        rows_in_chunk = table[start : start + chunk_rows].tolist()
        # repr is the shortest text that reads back as exactly the same number.
        text = "".join(",".join(map(repr, row)) + "\n" for row in rows_in_chunk)
        chunks.append(text.replace(".0,", ",").replace(".0\n", "\n"))
    if len(table) < len(rows):
        chunks.append(f"... {len(rows) - len(table):,} more in the download ...\n")
    return "".join(chunks)
