"""Lesson text with formulas in braces, such as "It has {leaves:leaf|leaves}."."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import Formatter
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.lessons.figures import Style
from boosting_lab.lessons.formulas import Formula
from boosting_lab.utils.typescript import NullableFloat

_SUFFIX_STYLES: dict[str, Style] = {"%": "share", "#": "number"}
# A noun starts with a letter or like "2-way", and is not one of Python's format codes, such as "d".
_NOUN = r" *(?![bcdeEfFgGnosxX] *(\||$))([^\W\d_]|\d+-)[^{}|%]*"
_NOUN_SUFFIX = re.compile(rf"{_NOUN}(\|{_NOUN})?")


@dataclass(frozen=True)
class FormattedNumber:
    """A number for the page to format, so that it is rounded like the rest of the page."""

    value: NullableFloat
    style: Style


Sentence = list[str | FormattedNumber]


@dataclass(frozen=True)
class Placeholder:
    formula: Formula
    suffix: str  # "", "%", "#", or a noun as "tree" or "leaf|leaves"

    def render_text(self, values: Mapping[str, Any], styles: Mapping[str, Style]) -> Sentence:
        """Without a "%" or "#" suffix, a formula has the style of its first name."""
        value, names = self.formula.compute_value(values), self.formula.names
        if isinstance(value, str):
            return [value]
        style = styles[names[0]] if names else "exact"
        if not self.suffix or self.suffix in _SUFFIX_STYLES:
            return [FormattedNumber(value, _SUFFIX_STYLES.get(self.suffix, style))]
        singular, _, plural = self.suffix.partition("|")
        return [
            FormattedNumber(value, style),
            " " + (singular if value == 1 else plural or f"{singular}s"),
        ]


class Template:
    def __init__(self, source: str) -> None:
        self.source = source
        try:
            tokens = list(Formatter().parse(" ".join(source.split())))
        except ValueError:
            raise InputError("has an unmatched brace; write {{ or }} for a literal one") from None
        self._parts: list[str | Placeholder] = []
        for literal, field, suffix, conversion in tokens:
            self._parts.append(literal)
            if field is not None:
                self._parts.append(_parse_placeholder(field, suffix or "", conversion))
        self.placeholders = [part for part in self._parts if isinstance(part, Placeholder)]
        self.names = tuple(name for part in self.placeholders for name in part.formula.names)

    def render_text(self, values: Mapping[str, Any], styles: Mapping[str, Style]) -> Sentence:
        """Fill the placeholders. Both mappings need an entry for each of `names`."""
        sentence: Sentence = []
        for part in self._parts:
            sentence += [part] if isinstance(part, str) else part.render_text(values, styles)
        return sentence


def parse_plain_text(source: str) -> str:
    """Return the text of a field that cannot have placeholders, with `{{` and `}}` unescaped."""
    if re.search("[{}]", re.sub("{{|}}", "", source)):
        raise InputError(
            "has braces, but placeholders are not filled in this field; "
            "write {{ or }} for a literal brace"
        )
    return source.format()


def _parse_placeholder(field: str, suffix: str, conversion: str | None) -> Placeholder:
    if conversion:
        raise InputError(f"has “{{{field}!{conversion}}}”, but conversions are not supported")
    if suffix and suffix not in _SUFFIX_STYLES and not _NOUN_SUFFIX.fullmatch(suffix):
        raise InputError(
            f"has “{{{field}:{suffix}}}”, but the format “{suffix}” is not supported; "
            "after the colon write %, # or a noun such as tree or leaf|leaves"
        )
    return Placeholder(Formula(field), suffix)
