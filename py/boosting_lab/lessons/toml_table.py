"""Typed access to a TOML table. Every error message starts with the field's path."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from boosting_lab.errors import InputError

T = TypeVar("T")

_TYPE_DESCRIPTIONS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "a table",
}


@contextmanager
def prefix_errors(field_path: str) -> Iterator[None]:
    """Re-raise an InputError with `field_path` as the subject of its message."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{field_path} {str(error).rstrip('.')}.") from None


class TomlTable:
    """One table of a lesson file.

    Args:
        values: The table, as tomllib returns it.
        allowed_keys: The valid keys, separated by spaces. Any other key raises InputError.
        path: The prefix of this table's fields in error messages, such as "steps[1].".
    """

    def __init__(self, values: dict[str, Any], allowed_keys: str, path: str = "") -> None:
        self.values, self.path = values, path
        for key in values.keys() - allowed_keys.split():
            key_list = ", ".join(allowed_keys.split())
            raise self.make_error(key, f"is not a field here; choose from {key_list}")

    def make_error(self, key: str, message: str) -> InputError:
        return InputError(f"{self.path}{key} {message.rstrip('.')}.")

    def get_value(self, key: str, value_type: type[T], default: T | None = None) -> T:
        """Return the field's value. The field is required if `default` is None."""
        value = self.values.get(key, default)
        if value is None:
            raise self.make_error(key, "is missing")
        value = float(value) if value_type is float and type(value) is int else value
        if type(value) is not value_type:
            raise self.make_error(key, f"must be {_TYPE_DESCRIPTIONS[value_type]}")
        return value

    def parse_string(self, key: str, parse: Callable[[str], T]) -> T:
        source = self.get_value(key, str)
        with prefix_errors(self.path + key):
            if not source.strip():
                raise InputError("is empty")
            return parse(source)

    def parse_optional_string(self, key: str, parse: Callable[[str], T]) -> T | None:
        return self.parse_string(key, parse) if key in self.values else None

    def get_optional_table(self, key: str, allowed_keys: str) -> "TomlTable | None":
        if key not in self.values:
            return None
        return TomlTable(self.get_value(key, dict), allowed_keys, f"{self.path}{key}.")

    def get_tables(self, key: str, allowed_keys: str) -> list["TomlTable"]:
        tables = self.get_value(key, list, [])
        if not all(isinstance(table, dict) for table in tables):
            raise self.make_error(key, "must be a list of tables")
        return [
            TomlTable(table, allowed_keys, f"{self.path}{key}[{number}].")
            for number, table in enumerate(tables, 1)
        ]
