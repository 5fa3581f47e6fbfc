"""Parse the header of an Orange .tab file: rows of column names, types and roles."""

import re
from collections.abc import Sequence

from boosting_lab.data.tables.cells import Record
from boosting_lab.data.tables.grid import ColumnDeclaration, DeclaredKind

_KINDS: dict[str, DeclaredKind | None] = {
    **dict.fromkeys(("continuous", "c"), "numeric"),
    **dict.fromkeys(("discrete", "d"), "categorical"),
    **dict.fromkeys(("string", "s", "text", "time", "t", ""), None),
}
_ROLES = {"class", "meta", "ignore", "weight"}
_ROLE_ABBREVIATIONS = {role[0]: role for role in _ROLES}


def parse_header(records: Sequence[Record]) -> tuple[int, list[ColumnDeclaration]] | None:
    """Return the header's record count and declarations, or None if it is not Orange's.

    Args:
        records: The first non-blank records, so a blank row of roles is absent.
    """
    if len(records) < 3 or records[1][0] != 2:
        return None
    has_roles = records[2][0] == 3
    types = [cell.strip() for cell in records[1][1]]
    role_cells = records[2][1] if has_roles else []
    roles = [
        {_ROLE_ABBREVIATIONS.get(flag, flag) for flag in cell.split() if "=" not in flag}
        for cell in role_cells
    ]
    # A type with spaces is a list of categories.
    has_types = all(name in _KINDS or " " in name for name in types) and any(map(_KINDS.get, types))
    is_single_letter_data = has_roles and all(len(cell) == 1 for cell in role_cells)
    if not has_types or is_single_letter_data or not all(map(_ROLES.issuperset, roles)):
        return None
    roles += [set()] * (len(types) - len(roles))
    return 2 + has_roles, list(map(_declare_column, types, roles))


def _declare_column(type_name: str, roles: set[str]) -> ColumnDeclaration:
    excluded_role = min(roles - {"class"}, default=None)
    labels = re.split(r"(?<!\\) ", type_name)  # a backslash escapes a space in a label
    return ColumnDeclaration(
        kind=_KINDS.get(type_name, "categorical"),
        is_target="class" in roles,
        left_out=excluded_role and f'declared as "{excluded_role}"',
        categories=()
        if type_name in _KINDS
        else tuple(label.replace("\\ ", " ") for label in labels),
    )
