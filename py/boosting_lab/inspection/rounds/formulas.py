"""Formulas as MathML. One Python expression gives both the rule and the rule with numbers in it.

    build_equation("odds", "(1 - e) / e", odds, e=0.4)

Nothing is evaluated here: the result is the engine's own value, and the tests check that the
numbers lead to it. In a name, `_` starts a subscript and a leading Σ is a sum.
"""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from boosting_lab.utils.typescript import NullableFloat, TypeScriptType

# A MathML tag, then its children. The page rounds the numbers.
MathNode = Annotated[list[Any], TypeScriptType("[string, ...unknown[]]")]

MAX_TERMS = 3
SUM_PRECEDENCE, PRODUCT_PRECEDENCE, ATOM_PRECEDENCE = range(3)  # operator precedence levels


@dataclass(frozen=True)
class Equation:
    """name = rule = numbers = result"""

    name: MathNode
    rule: MathNode | None
    numbers: MathNode | None
    result: NullableFloat


def build_equation(name: str, rule: str, result: float, /, **values: float) -> Equation:
    numbers = _typeset_formula(rule, values) if values else None
    return Equation(
        _typeset_formula(name), _typeset_formula(rule) if rule else None, numbers, float(result)
    )


def build_expanded_equation(name: str, rule: str, result: float, numbers: str) -> Equation:
    """Build an equation whose `numbers` expression differs in structure from `rule`."""
    return Equation(
        _typeset_formula(name), _typeset_formula(rule), _typeset_formula(numbers, {}), float(result)
    )


def list_symbols(rule: str) -> set[str]:
    """The names of the variables and functions in the expression `rule`."""
    return {node.id for node in ast.walk(ast.parse(rule)) if isinstance(node, ast.Name)}


def format_sum(values: Iterable[float], term: str = "{}") -> str:
    """Format `values` as a sum, eliding the middle terms if there are over MAX_TERMS."""
    numbers = list(values)
    is_truncated = len(numbers) > MAX_TERMS
    shown = [*numbers[:2], numbers[-1]] if is_truncated else numbers
    terms = [term.format(repr(float(number))) for number in shown]
    if is_truncated:
        terms.insert(2, "...")
    return " + ".join(terms).replace("+ -", "- ") or "0"


def _typeset_formula(source: str, values: Mapping[str, float] | None = None) -> MathNode:
    return _Typesetter(values).convert_node(ast.parse(source, mode="eval").body)


class _Typesetter:
    def __init__(self, values: Mapping[str, float] | None) -> None:
        self.values = values

    def convert_node(self, node: ast.expr, min_precedence: int = SUM_PRECEDENCE) -> MathNode:
        math, precedence = self._convert_node(node)
        return math if precedence >= min_precedence else _add_brackets(math, "(", ")")

    def _convert_node(self, node: ast.expr) -> tuple[MathNode, int]:
        match node:
            case ast.Constant(value=int() | float() as number):
                return ["mn", number], ATOM_PRECEDENCE
            case ast.Constant():
                return ["mo", "⋯"], ATOM_PRECEDENCE
            case ast.Name(id=name) if self.values:
                number = float(self.values[name])
                return ["mn", number], SUM_PRECEDENCE if number < 0 else ATOM_PRECEDENCE
            case ast.Name(id=name):
                return _build_symbol(name), ATOM_PRECEDENCE
            case ast.UnaryOp(operand=operand):
                return [
                    "mrow",
                    ["mo", "−"],
                    self.convert_node(operand, PRODUCT_PRECEDENCE),
                ], SUM_PRECEDENCE
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                return [
                    "mfrac",
                    self.convert_node(left),
                    self.convert_node(right),
                ], PRODUCT_PRECEDENCE
            case ast.BinOp(left=left, op=ast.Pow(), right=right):
                return [
                    "msup",
                    self.convert_node(left, ATOM_PRECEDENCE),
                    self.convert_node(right),
                ], ATOM_PRECEDENCE
            case ast.BinOp(left=left, op=ast.Mult(), right=right):
                first = self.convert_node(
                    left, SUM_PRECEDENCE if isinstance(left, ast.UnaryOp) else PRODUCT_PRECEDENCE
                )
                sign = "·" if self.values is None else "×"
                return [
                    "mrow",
                    first,
                    ["mo", sign],
                    self.convert_node(right, PRODUCT_PRECEDENCE),
                ], PRODUCT_PRECEDENCE
            case ast.BinOp(left=left, op=op, right=right):
                sign = "+" if isinstance(op, ast.Add) else "−"
                return [
                    "mrow",
                    self.convert_node(left),
                    ["mo", sign],
                    self.convert_node(right, PRODUCT_PRECEDENCE),
                ], SUM_PRECEDENCE
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._convert_call(name, arguments), ATOM_PRECEDENCE
        raise ValueError(f"Unsupported {type(node).__name__} node in formula: {ast.unparse(node)}")

    def _convert_call(self, name: str, arguments: list[ast.expr]) -> MathNode:
        parts = [self.convert_node(argument) for argument in arguments]
        if name == "abs":
            return _add_brackets(parts[0], "|", "|")
        if name == "Σ":
            return ["mrow", ["mo", "Σ"], self.convert_node(arguments[0], PRODUCT_PRECEDENCE)]
        if parts[0][0] == "mfrac":  # a fraction needs no brackets
            return ["mrow", ["mo", name], parts[0]]
        separated = [item for part in parts for item in (["mo", ","], part)][1:]
        return ["mrow", ["mi", name], _add_brackets(["mrow", *separated], "(", ")")]


def _build_symbol(name: str) -> MathNode:
    if name.startswith("Σ"):
        return ["mrow", ["mo", "Σ"], _build_symbol(name[1:])]
    base, _, index = name.partition("_")
    return ["msub", ["mi", base], ["mtext", index]] if index else ["mi", base]


def _add_brackets(math: MathNode, opening: str, closing: str) -> MathNode:
    return ["mrow", ["mo", opening], math, ["mo", closing]]
