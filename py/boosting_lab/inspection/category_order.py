"""The order of categories along an axis: their own if they have one, else by effect."""

import math
import re
from collections.abc import Sequence

import numpy as np

from boosting_lab.utils.arrays import Floats, Ints

# Ordered vocabularies, lowest first. "|" separates the spellings of one level.
SCALES = (
    "monday|mon, tuesday|tue|tues, wednesday|wed, thursday|thu|thur|thurs, friday|fri, "
    "saturday|sat, sunday|sun",
    "january|jan, february|feb, march|mar, april|apr, may, june|jun, july|jul, august|aug, "
    "september|sep|sept, october|oct, november|nov, december|dec",
    "spring, summer, autumn|fall, winter",
    "morning, noon|midday, afternoon, evening, night",
    "none, very low|vlow, low, medium|med|mid|middle|moderate|normal|average, high, "
    "very high|vhigh",
    "none, mild, moderate, severe, critical",
    "xxs, xs, small|s, medium|med|m, large|big|l, xl, xxl",
    "very poor|very bad, poor|bad, fair|average, good, very good, excellent",
    "never, rarely|seldom, sometimes, often, usually, always",
    "strongly disagree, disagree, neutral|neither agree nor disagree, agree, strongly agree",
    "first, second, third, fourth, fifth",
)
_NUMBER = r"(?:(?<![\w.%)\]])-)?(?:\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|\.\d+)"
_BELOW = r"<=?|≤|\b(?:under|below|less than|fewer than|up to|or less)\b|-inf\b"
_ABOVE = r">=?|≥|\+|\b(?:over|above|more than|or more|and over|inf)\b"
_RANGE_SYNTAX = r"\b(?:to|and)\b|(?<=\d)(?:st|nd|rd|th)\b|[\s\-–,()\[\]$€£]"
_MULTIPLIERS = {"": 1, "k": 1000}


def order_categories(
    labels: Sequence[str], effects: Floats, declared_order: Sequence[str] = ()
) -> Ints:
    """The indices of `labels` in their own order, or else by ascending effect.

    Args:
        effects: Shape (n_labels,), or (n_labels, n_classes) for class probabilities. NaN is last.
        declared_order: The order that the data's source gives, if any.
    """
    own_order = find_own_order(labels, declared_order)
    return _project_effects(effects).argsort(kind="stable") if own_order is None else own_order


def find_own_order(labels: Sequence[str], declared_order: Sequence[str] = ()) -> Ints | None:
    """The indices of `labels` by declaration, number or a known scale; None if unordered."""
    if declared_order:
        ranks = {label: rank for rank, label in enumerate(declared_order)}
        return np.argsort([ranks.get(label, len(ranks)) for label in labels], kind="stable")
    words = [label.casefold().replace("_", " ").strip() for label in labels]
    for scale in SCALES:
        levels = enumerate(scale.split(", "))
        ranks = {word: rank for rank, level in levels for word in level.split("|")}
        if ranks.keys() >= set(words):
            return np.argsort([ranks[word] for word in words], kind="stable")
    return _order_by_number(words)


def compute_target_means(codes: Floats, y: Floats, category_count: int, n_classes: int) -> Floats:
    """Each category's class shares or mean target, shape (category_count, n_outputs).

    A category without rows has NaN.
    """
    is_present = ~np.isnan(codes)
    indices, y = codes[is_present].astype(np.intp), y[is_present]
    targets = [y == k for k in range(n_classes)] or [y]
    sums = np.column_stack([np.bincount(indices, target, category_count) for target in targets])
    counts = np.bincount(indices, minlength=category_count)
    return np.asarray(sums / np.where(counts, counts, np.nan)[:, None])


def _order_by_number(labels: Sequence[str]) -> Ints | None:
    """For numbers or ranges that share their remaining text: "<5 km", "5-10 km" and "10+ km"."""
    keys, units = [], set()
    for label in labels:
        matches = re.findall(rf"({_NUMBER})(k\b)?", label)
        if not matches:
            return None
        numbers = [float(text.replace(",", "")) * _MULTIPLIERS[suffix] for text, suffix in matches]
        low = [-math.inf] if re.search(_BELOW, label) else []
        high = [math.inf] if re.search(_ABOVE, label) else []
        keys.append((*low, *numbers, *high))
        unit = re.sub(rf"{_BELOW}|{_ABOVE}|{_NUMBER}(k\b)?|{_RANGE_SYNTAX}", "", label)
        units.add(unit.removesuffix("s"))
    if len(units - {""}) > 1:
        return None
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.intp)


def _project_effects(effects: Floats) -> Floats:
    """One number for each category. With several classes, along their direction of most change."""
    effects = effects.reshape(len(effects), -1)
    known = effects[~np.isnan(effects[:, 0])]
    if effects.shape[1] <= 2 or not len(known):
        return effects[:, -1]
    centre = known.mean(axis=0)
    direction = known[np.square(known - centre).sum(axis=1).argmax()] - centre
    # The sign is arbitrary, so it is fixed: the last class rises along the axis.
    return np.asarray(effects @ direction * (-1 if direction[-1] < 0 else 1))
