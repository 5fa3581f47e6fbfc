"""What a link or an experiment file of an earlier version needs to keep its figures.

The migrations are data, so that the build can export them to the page (state/migrations.ts).
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from boosting_lab.settings.schema import Condition, Settings, Value, matches_condition
from boosting_lab.settings.tables import OWN_TABLE, TABLE_OPTIONS


@dataclass(frozen=True)
class Migration:
    """The defaults that `version` had and the next version changed."""

    version: int
    when: Condition
    settings: Mapping[str, Value]
    read_options: Mapping[str, Value]  # keyword arguments of `read_table`


MIGRATIONS = (
    Migration(
        version=1,
        when={"data": tuple(option.value for option in TABLE_OPTIONS)},
        settings={"metric": "error"},
        read_options={},
    ),
    Migration(
        version=1,
        when={"data": (OWN_TABLE,)},
        settings={"holdout": "random"},
        read_options={
            "encoding": "any",
            "merge_case": False,
            "keep_na": False,
            "detect_missing": False,
            "detect_formats": False,
            "detect_structure": False,
            "allow_damaged": True,
        },
    ),
)


def migrate_settings(given: Settings, version: int) -> dict[str, Any]:
    """Spell out the defaults that settings saved as `version` relied on."""
    migrated = dict(given)
    for migration in _select_migrations(given, version):
        migrated = {**migration.settings, **migrated}
    return migrated


def get_legacy_read_options(given: Settings, version: int) -> dict[str, Value]:
    """Return the options with which `read_table` reads a file as `version` did by default."""
    options: dict[str, Value] = {}
    for migration in _select_migrations(given, version):
        options = {**migration.read_options, **options}
    return options


def _select_migrations(given: Settings, version: int) -> list[Migration]:
    return [
        step
        for step in MIGRATIONS
        if step.version >= version and matches_condition(step.when, given)
    ]
