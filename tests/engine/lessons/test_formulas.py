import math

import pytest

from boosting_lab.errors import InputError
from boosting_lab.lessons.formulas import Formula
from boosting_lab.lessons.review import parse_typed_number
from boosting_lab.lessons.templates import FormattedNumber, Template

FIGURES = {"a": 2.0, "b": 3.0, "other.a": 0.5, "word": "x₁", "missing": math.nan}


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("a + b * 2", 8),
        ("-(a - b) / other.a", 2),
        ("abs(a - b)", 1),
        ("1 < a <= 2 < b", True),
        ("1 < b <= 2", False),
        ("word == 'x₁' and not a > b", True),
        ("a > b or word != 'x₁'", False),
        ("missing < 1 or missing >= 1", False),
        ("a / 0 > 0", False),
    ],
)
def test_a_formula_evaluates_as_in_python(source, value):
    assert Formula(source).compute_value(FIGURES) == value


def test_a_formula_lists_its_figures_once_each_and_in_order():
    assert Formula("abs(b - other.a) < b + a").names == ("b", "other.a", "a")


@pytest.mark.parametrize(
    "source",
    ["print(a)", "a ** b", "[a]", "word[0]", "word.upper()", "lambda: 1", "a = 1", "a in b"],
)
def test_only_arithmetic_and_comparisons_are_allowed(source):
    with pytest.raises(InputError):
        Formula(source).compute_value(FIGURES)


def test_a_template_keeps_literal_text_and_pluralizes_nouns():
    template = Template("<b>{{x}}</b> {a:leaf|leaves},\n {b - a:tree}, {other.a:%} on {word}")
    sentence = template.render_text(FIGURES, dict.fromkeys(FIGURES, "count"))
    parts = [f"[{p.value:g} {p.style}]" if isinstance(p, FormattedNumber) else p for p in sentence]
    assert "".join(parts) == "<b>{x}</b> [2 count] leaves, [1 count] tree, [0.5 share] on x₁"


@pytest.mark.parametrize("typed", ["0.4", " .40 ", "0,4", "2/5", "40%", "40 %"])
def test_an_answer_may_be_a_decimal_a_fraction_or_a_percentage(typed):
    assert parse_typed_number(typed) == pytest.approx(0.4)


@pytest.mark.parametrize("typed", ["", "half", "1/0", "1/2/3"])
def test_an_invalid_answer_parses_as_nan(typed):
    assert math.isnan(parse_typed_number(typed))
