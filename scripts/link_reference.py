"""Rewrite the tables of keys in docs/links.md from the settings schema."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "py"))

from boosting_lab.settings import SCHEMA  # noqa: E402
from boosting_lab.settings.schema import Condition, Setting, Value  # noqa: E402

PAGE = ROOT / "docs" / "links.md"
GENERATED = re.compile(r"(?<=<!-- keys -->\n).*(?=<!-- /keys -->)", re.DOTALL)


def format_value(value: Value) -> str:
    if isinstance(value, str):
        return f"`{value}`" if value else "empty"
    return f"`{value:g}`"


def format_condition(when: Condition) -> str:
    """Each key's values, or those that it must not have if that is shorter."""
    parts = []
    for key, values in when.items():
        others = [option.value for option in SCHEMA[key].options if option.value not in values]
        negated = 0 < len(others) < len(values) - 1
        listed = ", ".join(map(format_value, others if negated else values))
        parts.append(f"`{key}` is {'not ' if negated else ''}{listed}")
    return " and ".join(parts)


def format_allowed_values(setting: Setting) -> str:
    if limits := setting.range:
        kind = "whole, " if isinstance(setting.default, int) else ""
        zero = f"; 0 is {limits.zero}" if limits.zero else ""
        upper = "or more" if setting.unbounded else f"to {limits.high:,}"
        return f"{kind}{limits.low:,} {upper}{zero}"
    if isinstance(setting.default, bool):
        return "`1`, `0`"
    return ", ".join(format_value(option.value) for option in setting.options) or "text"


def format_row(setting: Setting) -> str:
    special = (
        f"{format_value(value)} if {format_condition(when)}"
        for when, value in setting.special_defaults
    )
    default = "; else ".join([*special, format_value(setting.default)])
    meaning = f"**{setting.label}.** {setting.help}"
    cells = [
        f"`{setting.key}`",
        meaning,
        format_allowed_values(setting),
        default,
        format_condition(setting.when),
    ]
    return f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |\n"


def format_table(title: str, settings: list[Setting]) -> str:
    header = "| Key | Meaning | Values | Default | Applies if |\n|---|---|---|---|---|\n"
    return f"\n### {title}\n\n{header}{''.join(map(format_row, settings))}"


def regenerate_key_tables(page: str) -> str:
    public = [setting for setting in SCHEMA.values() if not setting.private]
    fit = format_table("Keys that shape the fit", [s for s in public if s.group != "view"])
    view = format_table("Keys that change only the view", [s for s in public if s.group == "view"])
    return GENERATED.sub(lambda _: f"{fit}{view}\n", page)


if __name__ == "__main__":
    PAGE.write_bytes(regenerate_key_tables(PAGE.read_text(encoding="utf-8")).encode())
