"""Check settings from a link, a host page or Python, and fill in the defaults."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.settings.catalogue import LINK_VERSION, SCHEMA
from boosting_lab.settings.migrations import migrate_settings
from boosting_lab.settings.schema import Range, Setting, Settings, Value, matches_condition

_BOOLEANS = {"1": True, "true": True, "0": False, "false": False}


def parse_settings(raw_settings: Mapping[str, Any]) -> Settings:
    """Every setting, typed. One that does not apply to the others takes its default."""
    settings, error_messages = check_settings(raw_settings)
    if error_messages:
        raise InputError(" ".join(error_messages.values()))
    return settings


def check_settings(raw_settings: Mapping[str, Any]) -> tuple[Settings, dict[str, str]]:
    """The settings with a default in place of each bad value, and a message for each bad key."""
    error_messages = {
        key: f"“{key[:40]}” is not a setting."
        for key in raw_settings
        if key not in SCHEMA and key != "v"
    }
    version = str(raw_settings.get("v", LINK_VERSION))
    if version in map(str, range(1, LINK_VERSION + 1)):
        raw_settings = migrate_settings(raw_settings, int(version))
    else:
        error_messages["v"] = (
            f"“v” must be from 1 to {LINK_VERSION}: this may come from a newer Boosting Lab."
        )
    settings: dict[str, Value] = {}
    for key, setting in SCHEMA.items():
        value = setting.get_default({**raw_settings, **settings} if key == "task" else settings)
        if key in raw_settings:
            try:
                parsed_value = _parse_value(setting, raw_settings[key], settings)
                value = parsed_value if matches_condition(setting.when, settings) else value
            except InputError as error:
                error_messages[key] = f"“{key}” {error}."
        settings[key] = value
    return settings, error_messages


def get_fit_settings(settings: Settings) -> Settings:
    """The settings that affect the fit. Equal return values identify the same run."""
    return {
        key: settings[key]
        for key, setting in SCHEMA.items()
        if setting.group != "view" and matches_condition(setting.when, settings)
    }


def format_link(settings: Settings) -> str:
    """The fragment, from `#` on, that opens these parsed settings."""
    from urllib.parse import urlencode  # imported lazily, to keep it out of start-up

    pairs: dict[str, Value] = {"v": LINK_VERSION}
    for key, setting in SCHEMA.items():
        value = settings[key]
        default = setting.default if key == "task" else setting.get_default(settings)
        if value != default and not setting.private:
            pairs[key] = int(value) if isinstance(value, bool) else value
    return "#" + urlencode(pairs, safe=",")


def _parse_value(setting: Setting, value: object, earlier_settings: Settings) -> Value:
    text = str(value)
    actual = f"not “{text[:40]}”"
    if setting.range:
        return _parse_number(text, setting.range, setting)
    if isinstance(setting.default, bool):
        if text.lower() not in _BOOLEANS:
            raise InputError(f"must be 1 or 0, {actual}")
        return _BOOLEANS[text.lower()]
    if setting.options:
        allowed = [
            option.value
            for option in setting.options
            if matches_condition(option.when, earlier_settings)
        ]
        is_option = any(option.value == text for option in setting.options)
        if text not in allowed and is_option and setting.ignores_unavailable_options:
            return setting.get_default(earlier_settings)
        if text not in allowed:
            raise InputError(f"must be one of {', '.join(allowed)}, {actual}")
    elif not isinstance(value, str | int):
        raise InputError(f"must be text, {actual}")
    elif text and setting.check:
        setting.check(text, earlier_settings)
    return text


def _parse_number(text: str, limits: Range, setting: Setting) -> float:
    is_integer = isinstance(setting.default, int)
    high = sys.float_info.max if setting.unbounded else limits.high
    with suppress(ValueError):
        number = float(text)
        if limits.low <= number <= high and (number.is_integer() or not is_integer):
            return int(number) if is_integer else number
    kind = "a whole number" if is_integer else "a number"
    bounds = (
        f"of at least {limits.low:,}" if setting.unbounded else f"from {limits.low:,} to {high:,}"
    )
    raise InputError(f"must be {kind} {bounds}, not “{text[:40]}”")
