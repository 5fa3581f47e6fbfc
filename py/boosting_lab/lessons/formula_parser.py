"""Parses a lesson's formulas, and checks their names and types by evaluating example values."""

import ast
import re
from collections.abc import Collection
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.lessons.figures import FIGURES
from boosting_lab.lessons.formulas import Formula, evaluate_node, find_names
from boosting_lab.lessons.templates import Template
from boosting_lab.settings import SCHEMA


class FormulaParser:
    """Parses the formulas of one step, in which `run_names` are the valid prefixes of a name."""

    def __init__(self, run_names: Collection[str]) -> None:
        self._run_names = run_names

    def parse_template(self, source: str) -> Template:
        template = Template(source)
        for placeholder in template.placeholders:
            formula, suffix = placeholder.formula, placeholder.suffix
            value = self._evaluate_example(formula)
            if isinstance(value, bool) and formula.names != (formula.source.strip(),):
                raise InputError(
                    f"has “{{{formula.source}}}”, which is a condition and cannot be displayed"
                )
            if suffix and isinstance(value, str | bool):
                raise InputError(
                    f"has “{{{formula.source}:{suffix}}}”, but only a number can have a format"
                )
        return template

    def parse_condition(self, source: str) -> Formula:
        if not isinstance(self._evaluate_example(formula := Formula(source)), bool):
            raise InputError("must be a comparison, such as test_error < 0.1")
        return formula

    def parse_number(self, source: str) -> Formula:
        if isinstance(self._evaluate_example(formula := Formula(source)), bool | str):
            raise InputError("must evaluate to a number")
        return formula

    def _evaluate_example(self, formula: Formula) -> Any:
        examples = {name: self._get_example_value(name) for name in formula.names}
        try:
            value = formula.compute_value(examples)
            for node in ast.walk(formula.root):
                _check_operand_types(node, examples)
        except TypeError:
            raise InputError(f"has “{formula.source}”, which mixes text and numbers") from None
        return value

    def _get_example_value(self, name: str) -> object:
        run_name, _, figure_name = name.rpartition(".")
        if run_name and run_name not in self._run_names:
            raise InputError(f"names the run “{run_name}”, which is not in [runs]")
        if figure_name in FIGURES:
            return "text" if FIGURES[figure_name].style == "word" else 1.0
        if figure_name in SCHEMA:
            return SCHEMA[figure_name].default
        raise InputError(f"names “{figure_name}”, which is not a figure or a setting")


def parse_heading(source: str) -> str:
    """Return a title or summary. Its braces are literal, so reject any that name a figure."""
    for match in re.finditer(r"\{(?:\w+\.)?(\w+)[^{}]*\}", source):
        if match[1] in FIGURES or match[1] in SCHEMA:
            raise InputError(f"has “{match[0]}”, but placeholders are not filled in this field")
    return source


def _check_operand_types(node: ast.AST, examples: dict[str, object]) -> None:
    """Reject what Python evaluates without an error: `depth == 'deep'` and `depth == 1 or 2`."""
    if isinstance(node, ast.Compare):
        terms = [evaluate_node(term, examples) for term in (node.left, *node.comparators)]
        if len({isinstance(term, str) for term in terms}) > 1:
            raise TypeError
        if isinstance(terms[0], str) and not all(
            isinstance(op, ast.Eq | ast.NotEq) for op in node.ops
        ):
            raise InputError(f"has “{ast.unparse(node)}”, but text is compared with == or != only")
    if isinstance(node, ast.BoolOp):
        for operand in node.values:
            if not any(find_names(operand)) and not isinstance(evaluate_node(operand, {}), bool):
                raise InputError(
                    f"has “{ast.unparse(node)}”, in which “{ast.unparse(operand)}” is not "
                    "compared with anything"
                )
