"""The settings schema, which the controls, links, validation and reference page all come from."""

from boosting_lab.settings.catalogue import LINK_VERSION, SCHEMA
from boosting_lab.settings.parse import (
    check_settings,
    format_link,
    get_fit_settings,
    parse_settings,
)
from boosting_lab.settings.schema import Settings

__all__ = [
    "LINK_VERSION",
    "SCHEMA",
    "Settings",
    "check_settings",
    "format_link",
    "get_fit_settings",
    "parse_settings",
]
