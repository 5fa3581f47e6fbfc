"""The values that a figure or setting can take, and the checks of formulas against them."""

import ast
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.lessons.evaluator import get_style
from boosting_lab.lessons.figures import FIGURES, FigureContext
from boosting_lab.lessons.figures.trees import NO_SPLIT
from boosting_lab.lessons.formulas import Formula, evaluate_node, find_names
from boosting_lab.settings import SCHEMA, check_settings
from boosting_lab.utils.scheduling import run_to_completion

_SIGNED_FIGURES = ("split_threshold", "alpha")


@dataclass(frozen=True)
class Domain:
    """A finite set of `values` if that is given, and otherwise the closed interval [low, high]."""

    values: tuple[Any, ...] = ()
    low: float = -math.inf
    high: float = math.inf
    is_integer: bool = False

    def __contains__(self, value: Any) -> bool:
        if self.values:
            return value in self.values
        return bool(self.low <= value <= self.high and not (self.is_integer and value % 1))

    def __str__(self) -> str:
        if self.values:
            return f"one of {', '.join(map(repr, self.values))}"
        noun = "a whole number" if self.is_integer else "a number"
        if self.high == math.inf:
            return f"{noun} of at least {self.low:g}"
        return f"{noun} from {self.low:g} to {self.high:g}"

    def get_test_values(self, thresholds: Iterable[Any]) -> Iterable[Any]:
        """Return members that cover every outcome of comparing a member with `thresholds`."""
        if self.values:
            return self.values
        candidates = [
            neighbour
            for value in (0, self.low, self.high, *thresholds)
            if not isinstance(value, str) and math.isfinite(value)
            for neighbour in (
                (math.ceil(value) - 1, round(value), math.floor(value) + 1)
                if self.is_integer
                else (math.nextafter(value, -math.inf), value, math.nextafter(value, math.inf))
            )
        ]
        return [value for value in candidates if value in self]


def get_domain(context: FigureContext, name: str) -> Domain | None:
    """Return the domain of a figure or setting, or None if its value is free text."""
    if name == "split_feature":
        features = run_to_completion(context.session.load_dataset(context.settings)).features
        return Domain((*(feature.name for feature in features), NO_SPLIT))
    if name in FIGURES:
        style = get_style(context, name)
        if style == "word":
            return None
        low = -math.inf if name in _SIGNED_FIGURES else 0
        return Domain((), low, 1 if style == "share" else math.inf, style == "count")
    setting = SCHEMA[name]
    if setting.range:
        return Domain((), setting.range.low, setting.range.high, isinstance(setting.default, int))
    if isinstance(setting.default, bool):
        return Domain((True, False))
    return Domain(tuple(option.value for option in setting.options)) if setting.options else None


def find_constant_comparisons(formula: Formula) -> Iterator[tuple[str, ast.cmpop, Any]]:
    """Yield (name, operator, value) for each comparison of a bare name with a constant."""
    for node in ast.walk(formula.root):
        if isinstance(node, ast.Compare):
            terms = [node.left, *node.comparators]
            for left, op, right in zip(terms, node.ops, terms[1:], strict=False):
                for name, constant in ((left, right), (right, left)):
                    if isinstance(name, ast.Name | ast.Attribute) and not any(find_names(constant)):
                        yield ast.unparse(name), op, evaluate_node(constant, {})


def check_comparison(context: FigureContext, name: str, op: ast.cmpop, value: Any) -> None:
    """Raise InputError if the figure or setting `name` is compared with an impossible value."""
    domain = get_domain(context, name)
    if domain is None:
        if name not in FIGURES:
            _, problems = check_settings({**context.settings, name: value})
            if name in problems:
                raise InputError(f"compares “{name}” with {value!r}, but {problems[name]}")
        return
    if domain.values or isinstance(op, ast.Eq | ast.NotEq):
        is_valid = value in domain
    else:
        # A threshold need not be a member: `depth < 2.5` and `trees > 0` are both valid.
        is_valid = min(domain.low, 0) <= value <= domain.high
    if not is_valid:
        raise InputError(f"compares “{name}” with {value!r}, but “{name}” is {domain}")


def split_conjunction(node: ast.expr) -> list[ast.expr]:
    """Return the operands of `a and b and ...`, or `[node]` for any other expression."""
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        return [conjunct for operand in node.values for conjunct in split_conjunction(operand)]
    return [node]


def find_unsatisfiable(
    conditions: list[ast.expr], domains: Mapping[str, Domain | None]
) -> list[ast.expr]:
    """Return conditions that cannot all hold for any values in `domains`, or [] if none is found.

    The search is sound but incomplete. It decides a condition only if at most one of its names can
    vary, and that name either has a finite domain or is not used in arithmetic.
    """
    constants = {
        name: domain.values[0]
        for name, domain in domains.items()
        if domain and len(domain.values) == 1
    }
    conditions_by_variable: dict[str, list[ast.expr]] = {}
    for condition in conditions:
        variables = set(find_names(condition)) - constants.keys()
        if not variables and not evaluate_node(condition, constants):
            return [condition]
        if len(variables) == 1:
            domain = domains[name := variables.pop()]
            if domain and (domain.values or not _has_arithmetic_on(condition, name)):
                conditions_by_variable.setdefault(name, []).append(condition)
    for name, group in conditions_by_variable.items():
        domain = domains[name]
        assert domain
        thresholds = [
            evaluate_node(term, constants)
            for condition in group
            for node in ast.walk(condition)
            if isinstance(node, ast.Compare)
            for term in (node.left, *node.comparators)
            if name not in find_names(term)
        ]
        if not any(
            all(evaluate_node(condition, {**constants, name: value}) for condition in group)
            for value in domain.get_test_values(thresholds)
        ):
            return group
    return []


def _has_arithmetic_on(condition: ast.expr, name: str) -> bool:
    return any(
        name in find_names(node)
        for node in ast.walk(condition)
        if isinstance(node, ast.BinOp | ast.Call)
        or (isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub))
    )
