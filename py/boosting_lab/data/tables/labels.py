"""Rules for categorical columns: which cells are codes, and which labels are the same category."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from boosting_lab.data.tables.normalization import fold_label

_SHORT_WORDS = {"no", "ok", "ja", "si", "sí"}
_FLAG_PAIRS = ({"y", "n"}, {"t", "f"}, {"m", "f"})
_REGIONS = {"APAC", "EMEA", "LATAM"}
_MAX_EXACT_DIGITS = 15  # float64 represents every integer of this length exactly


def find_case_merges(row_counts: Mapping[str, int]) -> dict[str, str]:
    """Map each label that is a case variant of a word to its most frequent spelling.

    Args:
        row_counts: The number of rows of each label in the column.
    """
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for label in row_counts:
        groups[label.casefold()].append(label)
    is_flag = set(groups) in _FLAG_PAIRS
    merges = {}
    for key, variants in groups.items():
        if len(variants) > 1 and (is_flag or _is_word(key)):
            canonical = max(sorted(variants), key=row_counts.__getitem__)
            merges.update({label: canonical for label in variants if label != canonical})
    return merges


def _is_word(key: str) -> bool:
    """Case can be significant in short codes (mA, MA) and in genotypes (AaBb, AABB)."""
    if re.fullmatch(r"(?:(.)\1)+", key):
        return False
    return key in _SHORT_WORDS or re.search(r"[^\W\d_]{3}", key) is not None


def match_labels(labels: Sequence[str], categories: Sequence[str]) -> dict[str, str]:
    """Map the labels of a second file to the training `categories`; omit those with no match.

    An inexact match ignores case, a trailing period and leading zeros (which spreadsheets drop
    from postcodes). It is accepted only if it identifies exactly one category.
    """
    candidates: defaultdict[str, list[str]] = defaultdict(list)
    for category in categories:
        candidates[_get_match_key(category)].append(category)
    matches = {}
    for label in labels:
        similar = candidates[_get_match_key(label)]
        if label in similar:
            matches[label] = label
        elif len(similar) == 1:
            matches[label] = similar[0]
    return matches


def _get_match_key(label: str) -> str:
    return label.lstrip("0") or "0" if label.isdecimal() else fold_label(label)


def is_na_category(labels: Collection[str]) -> bool:
    """Return whether "NA" is a code like the other `labels`: North America beside EU and APAC."""
    others = set(labels) - {"NA"}
    are_codes = all(re.fullmatch("[A-Z]{2,5}", label) for label in others) and "YES" not in others
    return are_codes and any(len(label) == 2 or label in _REGIONS for label in others)


def describe_codes(cells: Sequence[str], has_decimal_point: bool) -> str | None:
    """Return what `cells` are if they are codes that could be mistaken for numbers, else None.

    Args:
        cells: The distinct non-missing cells of a column.
        has_decimal_point: Whether the file's decimal mark is known to be a point.
    """
    if all(re.fullmatch(r"\d+[A-Za-z]?", cell) for cell in cells):
        if len({cell[-1].lower() for cell in cells if cell[-1].isalpha()}) > 1:
            return "codes with a letter suffix"
        integers = {int(cell) for cell in cells if cell.isdecimal() and len(cell) < 100}
        if len(set(map(float, integers))) < len(integers):
            return f"codes of more than {_MAX_EXACT_DIGITS} digits"
    elif all(re.fullmatch(r"\d\d?(, ?\d\d?)*", cell) for cell in cells):
        lists = [[int(item) for item in cell.split(",")] for cell in cells]
        long_list_count = sum(len(items) > 2 for items in lists)
        are_sorted = all(items == sorted(set(items)) for items in lists)
        # Pairs alone could be decimals, unless the file uses points and each item occurs alone.
        are_pairs = has_decimal_point and {str(n) for items in lists for n in items} <= set(cells)
        if long_list_count > 1 or (are_sorted and (long_list_count or are_pairs)):
            return "lists of options"
    return None
