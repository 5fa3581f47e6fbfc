"""The edits of a hand-built tree that the engine chooses. Each returns all of the new splits."""

import heapq

import numpy as np

from boosting_lab.ensembles import Recipe
from boosting_lab.errors import InputError
from boosting_lab.runs.manual_tree import ManualTree
from boosting_lab.runs.resumable import Resumable
from boosting_lab.settings.manual import MAX_DEPTH, MAX_SPLITS
from boosting_lab.trees import GrowthParameters, ManualSplit, Tree
from boosting_lab.utils.arrays import Floats

MIN_THRESHOLD_DIGITS, MAX_THRESHOLD_DIGITS = 3, 17


def apply_best_split(manual: ManualTree, path: str) -> list[ManualSplit]:
    """Give the node at `path` the split that CART would choose. Splits below it are kept."""
    rows = manual.get_rows(path)
    if not len(rows):
        raise InputError("No training row reaches this node, so there is nothing to split.")
    stump = manual.grow_cart(rows, GrowthParameters(max_depth=1))
    if stump.n_leaves == 1:
        raise InputError(
            "No split can lower this node's impurity: its rows have equal targets or features."
        )
    return _replace_split(manual, _convert_split(manual, stump, 0, path))


def apply_initial_split(manual: ManualTree, path: str, feature: int) -> list[ManualSplit]:
    """Split the node at `path` at the median of `feature`, or on its most frequent category."""
    values = manual.dataset.train.X[manual.get_rows(path), feature]
    values = values[~np.isnan(values)]
    if not len(values):
        name = manual.dataset.features[feature].name
        raise InputError(f"No training row in this node has a value of “{name}”.")
    if manual.is_categorical[feature]:
        mode = int(np.bincount(values.astype(np.intp)).argmax())
        return _replace_split(manual, ManualSplit(path, feature, categories=(mode,)))
    threshold = float(np.sort(values)[(len(values) - 1) // 2])
    if threshold < values.max():
        threshold += (float(values[values > threshold].min()) - threshold) / 2
    elif threshold > values.min():  # the median is the maximum, which would send every row left
        threshold -= (threshold - float(values[values < threshold].max())) / 2
    return _replace_split(manual, ManualSplit(path, feature, round_threshold(threshold, values)))


def complete_with_cart(manual: ManualTree, recipe: Recipe) -> Resumable[list[ManualSplit]]:
    """Let CART grow every leaf within the growth limits of `recipe`, largest gain first."""
    _check_split_count(len(manual.splits) + 1)
    max_depth = recipe.max_depth or MAX_DEPTH
    max_leaf_count = min(recipe.max_leaf_nodes or MAX_SPLITS + 1, MAX_SPLITS + 1)
    min_gain = recipe.min_impurity_decrease * manual.tree.weight[0]
    queue: list[tuple[float, str, int, Tree]] = []

    def enqueue_split(subtree: Tree, node: int, path: str) -> None:
        if subtree.left[node] >= 0 and subtree.gain[node] >= min_gain:
            heapq.heappush(queue, (-subtree.gain[node], path, node, subtree))

    for node, path in enumerate(manual.paths):
        if manual.tree.left[node] < 0 and manual.tree.count[node] and len(path) < max_depth:
            parameters = GrowthParameters(
                max_depth - len(path),
                recipe.min_samples_leaf,
                min_samples_split=recipe.min_samples_split,
                max_leaf_nodes=max_leaf_count,
            )
            enqueue_split(manual.grow_cart(manual.get_rows(path), parameters), 0, path)
            yield None
    splits = list(manual.splits)
    while queue and len(splits) + 1 < max_leaf_count:
        _, path, node, subtree = heapq.heappop(queue)
        splits.append(_convert_split(manual, subtree, node, path))
        enqueue_split(subtree, int(subtree.left[node]), path + "L")
        enqueue_split(subtree, int(subtree.left[node]) + 1, path + "R")
    if len(splits) == len(manual.splits):
        raise InputError(
            "CART has no leaf to split: each is pure, or has reached a limit in the settings, "
            f"such as depth {max_depth}."
        )
    return splits


def round_threshold(threshold: float, values: Floats) -> float:
    """`threshold` with the fewest significant digits that keep each of `values` on its side."""
    left_count = np.count_nonzero(values <= threshold)
    for digits in range(MIN_THRESHOLD_DIGITS, MAX_THRESHOLD_DIGITS):
        rounded = float(f"{threshold:.{digits}g}")
        if np.count_nonzero(values <= rounded) == left_count and rounded not in values:
            return rounded
    return threshold


def _convert_split(manual: ManualTree, tree: Tree, node: int, path: str) -> ManualSplit:
    """A split of CART's `tree`, as a split that routes every training and test row alike."""
    dataset, feature = manual.dataset, int(tree.feature[node])
    values = np.concatenate([dataset.train.X[:, feature], dataset.test.X[:, feature]])
    missing_left = bool(tree.missing_left[node]) if np.isnan(values).any() else None
    if (names := dataset.features[feature].categories) is None:
        threshold = round_threshold(float(tree.threshold[node]), values)
        return ManualSplit(path, feature, threshold, None, missing_left)
    is_left = tree.goes_left(np.full(len(names), node, np.intp), np.arange(len(names), dtype=float))
    return ManualSplit(path, feature, None, tuple(np.flatnonzero(is_left).tolist()), missing_left)


def _replace_split(manual: ManualTree, split: ManualSplit) -> list[ManualSplit]:
    splits = [*(other for other in manual.splits if other.path != split.path), split]
    _check_split_count(len(splits))
    if len(split.path) >= MAX_DEPTH:
        raise InputError(f"A hand-built tree can be at most {MAX_DEPTH} levels deep.")
    return splits


def _check_split_count(split_count: int) -> None:
    if split_count > MAX_SPLITS:
        raise InputError(f"A hand-built tree can have at most {MAX_SPLITS} splits.")
