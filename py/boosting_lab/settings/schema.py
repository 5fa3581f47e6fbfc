"""A setting's declaration, the source of its control, link key, validation, type and docs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

Value = str | int | float | bool
Settings = Mapping[str, Any]
Condition = Mapping[str, tuple[Value, ...]]  # holds when every key has one of its listed values

# "data", "method" and "more" affect the fit, and get a control if they are not text. "source"
# affects the fit, and has a custom control. "view" never causes a refit.
Group = Literal["source", "data", "method", "more", "view"]


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    help: str = ""
    when: Condition = field(default_factory=dict)


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    step: float = 1
    log: bool = False  # how the slider spaces its values
    zero: str = ""  # what 0 means, where it is not simply a number


@dataclass(frozen=True)
class Setting:
    key: str
    default: Value  # its type is the setting's type
    label: str
    help: str
    group: Group
    range: Range | None = None
    options: tuple[Option, ...] = ()
    when: Condition = field(default_factory=dict)
    special_defaults: tuple[tuple[Condition, Value], ...] = ()  # the first match is used
    ignores_unavailable_options: bool = False  # an option whose `when` fails gives the default
    unbounded: bool = False  # only the slider ends at `range.high`: the scale is the target's
    private: bool = False  # kept out of links
    # For text: given the settings listed before it, raises InputError to finish "<key> ...".
    check: Callable[[str, Settings], object] | None = None

    def get_default(self, settings: Settings) -> Value:
        matching_defaults = (
            value for when, value in self.special_defaults if matches_condition(when, settings)
        )
        return next(matching_defaults, self.default)


def matches_condition(when: Condition, settings: Settings) -> bool:
    # Most conditions are empty, and parsing evaluates hundreds of them.
    return not when or all(settings.get(key) in values for key, values in when.items())
