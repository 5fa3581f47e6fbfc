"""A program as a list of cells, and those cells as a script or a notebook."""

import json
import textwrap
from dataclasses import dataclass

LINE_WIDTH = 74  # of comments, to fit the Code panel


@dataclass(frozen=True)
class CodeCell:
    text: str  # paragraphs, one to a line. It becomes a comment or Markdown, so never a user's text
    code: str


@dataclass(frozen=True)
class Program:
    header: CodeCell
    data: CodeCell
    cells: list[CodeCell]


def format_script(program: Program) -> str:
    """The data goes last, so that the file opens on the part that fits the model."""
    body = "\n\n".join(_format_cell(cell, LINE_WIDTH - 4) for cell in program.cells)
    parts = [
        _format_cell(program.header, LINE_WIDTH),
        "def main():\n" + textwrap.indent(body, "    "),
        _format_cell(program.data, LINE_WIDTH),
        'if __name__ == "__main__":\n    main()\n',
    ]
    return "\n\n\n".join(parts)


def format_notebook(program: Program) -> str:
    cells: list[dict[str, object]] = []
    for cell in (program.header, program.data, *program.cells):
        metadata = {"jupyter": {"source_hidden": True}} if cell is program.data else {}
        text = cell.text.replace("\n", "\n\n")
        cells.append({"cell_type": "markdown", "metadata": {}, "source": text})
        not_executed: dict[str, object] = {"execution_count": None, "outputs": []}
        cells.append(
            {"cell_type": "code", "metadata": metadata, "source": cell.code, **not_executed}
        )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {"kernelspec": kernel}}
    return json.dumps({**notebook, "cells": cells}, indent=1)


def format_constructor(name: str, arguments: dict[str, object]) -> str:
    """`model = name(...)`, with an argument to a line."""
    lines = "".join(f"    {key}={value!r},\n" for key, value in arguments.items())
    return f"model = {name}(\n{lines})"


def _format_cell(cell: CodeCell, width: int) -> str:
    lines = []
    for paragraph in cell.text.split("\n"):
        continuation = "#   " if paragraph.startswith("- ") else "# "
        lines += textwrap.wrap(
            paragraph, width, initial_indent="# ", subsequent_indent=continuation
        )
    return "\n".join([*lines, cell.code])
