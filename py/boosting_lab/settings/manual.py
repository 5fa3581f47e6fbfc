"""The hand-built tree's setting. It names features and categories by number, never by name."""

import re
from collections.abc import Iterable

from boosting_lab.errors import InputError
from boosting_lab.settings.schema import Setting
from boosting_lab.trees import ManualSplit

MAX_SPLITS = 255
MAX_DEPTH = 20

_SPLIT = re.compile(
    r"(?P<path>[LR]*)(?P<feature>[1-9]\d{0,3})_"
    r"(?:(?P<threshold>-?\d+(?:\.\d+)?(?:e[-+]?\d{1,3})?|inf)"
    r"|c(?P<categories>(?:\d{1,6}(?:\.\d{1,6})*)?))"
    r"(?:_(?P<missing>[LR]))?",
    re.ASCII,
)


def parse_splits(text: str) -> list[ManualSplit]:
    """The splits of a value such as "1_0.5~L3_c0.4". An error's message follows the key's name."""
    entries = text.split("~") if text else []
    if len(entries) > MAX_SPLITS:
        raise InputError(f"has {len(entries):,} splits; the limit is {MAX_SPLITS}")
    splits = [_parse_split(entry) for entry in entries]
    paths = [split.path for split in splits]
    for entry, path in zip(entries, paths, strict=True):
        if paths.count(path) > 1:
            raise InputError(f"has more than one split at the node of “{entry[:40]}”")
        if path and path[:-1] not in paths:
            raise InputError(f"has the split “{entry[:40]}”, whose parent node has no split")
        if len(path) >= MAX_DEPTH:
            raise InputError(f"is deeper than {MAX_DEPTH} levels")
    return splits


def format_splits(splits: Iterable[ManualSplit]) -> str:
    """The inverse of `parse_splits`, with the splits in breadth-first order."""
    ordered = sorted(splits, key=lambda split: (len(split.path), split.path))
    return "~".join(map(_format_split, ordered))


def _parse_split(entry: str) -> ManualSplit:
    if not (match := _SPLIT.fullmatch(entry)):
        raise InputError(f"has “{entry[:40]}”, but a split must look like 1_0.5, LR2_-3 or L3_c0.4")
    threshold, categories, missing = match.group("threshold", "categories", "missing")
    return ManualSplit(
        match["path"],
        int(match["feature"]) - 1,
        None if threshold is None else float(threshold),
        None if categories is None else tuple(map(int, re.findall(r"\d+", categories))),
        None if missing is None else missing == "L",
    )


def _format_split(split: ManualSplit) -> str:
    if split.categories is None:
        condition = repr(split.threshold).removesuffix(".0").replace("+", "")
    else:
        condition = "c" + ".".join(map(str, split.categories))
    missing = {None: "", True: "_L", False: "_R"}[split.missing_left]
    return f"{split.path}{split.feature + 1}_{condition}{missing}"


SETTINGS = (
    Setting(
        "splits",
        "",
        "Hand-built tree",
        "A node's path, a feature's number, then a threshold or categories: `1_0.5~L3_c0.4`.",
        "view",
        check=lambda text, settings: parse_splits(text),
    ),
)
