"""Saved experiments. docs/links.md describes the format, and every release must open version 1."""

from collections.abc import Mapping
from typing import Any

from boosting_lab.errors import InputError
from boosting_lab.settings import LINK_VERSION, SCHEMA, Settings, parse_settings
from boosting_lab.settings.migrations import migrate_settings
from boosting_lab.settings.tables import OWN_TABLE

FORMAT = "boosting-lab-experiment"
VERSION = LINK_VERSION


def read_experiment(experiment: Mapping[str, Any]) -> Settings:
    """The settings of a file's parsed JSON. The table reader checks its table, if it has one."""
    if experiment.get("format") != FORMAT:
        raise InputError("It is not a Boosting Lab experiment.")
    version = experiment.get("version")
    if type(version) is not int or version < 1:
        raise InputError("Its “version” must be a whole number from 1.")
    if version > VERSION:
        raise InputError(
            f"It was saved by a newer Boosting Lab, as version {version}, and this one reads up "
            f"to version {VERSION}. Open it in the lab that saved it, or update this one."
        )
    given = experiment.get("settings")
    if not isinstance(given, Mapping):
        raise InputError("Its “settings” must be an object of link keys.")
    if given.get("data") == OWN_TABLE and not experiment.get("table"):
        raise InputError("Its settings are for a table, but it holds no “table”.")
    return parse_settings(migrate_settings(given, version))


def remove_defaults(settings: Settings) -> Settings:
    """What a student would have had to choose. The rest then follows a change of method or data."""
    return {
        key: value
        for key, value in settings.items()
        if value != (SCHEMA[key].default if key == "task" else SCHEMA[key].get_default(settings))
    }
