"""Arithmetic and comparisons over a run's figures, such as `test_error < tree.test_error - 0.01`.

Python's `ast` parses a formula, but it is never executed: `evaluate_node` interprets a fixed set
of operators.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from boosting_lab.errors import InputError

MAX_FORMULA_LENGTH = 300

_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: lambda a, b: 1.0 * a * b,  # 1.0 makes string repetition a TypeError
    ast.Div: lambda a, b: a / b if b else math.nan,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.And: all,
    ast.Or: any,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class Formula:
    """A parsed expression. `names` lists its figures and settings in order, without repeats."""

    def __init__(self, source: str) -> None:
        self.source = source
        if len(source) > MAX_FORMULA_LENGTH:
            raise InputError(f"has a formula of more than {MAX_FORMULA_LENGTH} characters")
        try:
            self.root = ast.parse(" ".join(source.split()), mode="eval").body
        except (SyntaxError, ValueError):
            raise InputError(f"has “{source}”, which cannot be read as a formula") from None
        self.names = tuple(dict.fromkeys(find_names(self.root)))

    def compute_value(self, values: Mapping[str, Any]) -> Any:
        """Return the formula's value. `values` must have an entry for each of `names`."""
        return evaluate_node(self.root, values)


def find_names(node: ast.AST) -> Iterator[str]:
    """Yield each name in the expression, such as "depth" or "tree.test_error"."""
    if isinstance(node, ast.Name | ast.Attribute):
        yield ast.unparse(node)
    else:
        for child in node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
            yield from find_names(child)


def evaluate_node(node: ast.AST, values: Mapping[str, Any]) -> Any:
    def evaluate_all(*children: ast.AST) -> list[Any]:
        return [evaluate_node(child, values) for child in children]

    match node:
        case ast.Constant(value=int() | float() | str() as constant):
            return constant
        case ast.Name() | ast.Attribute():
            return values[ast.unparse(node)]
        case ast.Call(func=ast.Name(id="abs"), args=[operand], keywords=[]):
            return abs(*evaluate_all(operand))
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](*evaluate_all(operand))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](*evaluate_all(left, right))
        case ast.BoolOp(op=op, values=operands):
            return _OPERATORS[type(op)](evaluate_all(*operands))
        case ast.Compare(left=left, ops=ops) if all(type(op) in _OPERATORS for op in ops):
            terms = evaluate_all(left, *node.comparators)
            # No short circuit, so that validation sees a TypeError in any pair of terms.
            results = [_OPERATORS[type(op)](*terms[i : i + 2]) for i, op in enumerate(ops)]
            return all(results)
    raise InputError(f"has “{ast.unparse(node)}”, which formulas do not allow")
