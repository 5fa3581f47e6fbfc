"""All trees' nodes, concatenated into one little-endian array for each field of `Tree`."""

import math
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from boosting_lab.estimators.model_file.archive import Buffers
from boosting_lab.estimators.model_file.fields import NULL, JsonObject, get_field, require
from boosting_lab.trees.tree import FeatureDraw, Tree
from boosting_lab.utils.arrays import Array, Bools, Ints, compute_starts

# Each array's type in the file, and in memory, where an index has 32 bits in WebAssembly.
INDEX, FLOAT = ("<i4", np.intp), ("<f8", np.float64)
DTYPES: dict[str, tuple[str, Any]] = {
    **dict.fromkeys(("feature", "left", "depth", "count"), INDEX),
    **dict.fromkeys(("threshold", "value", "weight", "gain", "leaf_cost"), FLOAT),
    "missing_left": ("u1", np.bool_),
    "category_sets": ("i1", np.int8),
}


def encode_trees(trees: list[Tree]) -> tuple[JsonObject, Buffers]:
    """Return the trees' fields of model.json, and their arrays."""
    buffers = {}
    for name, (dtype, _) in DTYPES.items():
        arrays = (getattr(tree, name) for tree in trees)
        buffers[f"{name}.bin"] = b"".join(
            (np.zeros(tree.n_nodes) if array is None else array).astype(dtype).tobytes()
            for tree, array in zip(trees, arrays, strict=True)
        )
    headers = [
        {
            "node_count": tree.n_nodes,
            "has_leaf_cost": tree.leaf_cost is not None,
            "draw": tree.draw and {name: int(value) for name, value in asdict(tree.draw).items()},
        }
        for tree in trees
    ]
    category_count = max((tree.category_sets.shape[1] for tree in trees), default=0)
    return {"trees": headers, "category_count": category_count}, buffers


def decode_trees(
    document: JsonObject, buffers: Buffers, output_count: int, category_counts: list[int]
) -> list[Tree]:
    """Invert `encode_trees`.

    Args:
        output_count: The number of values in each node.
        category_counts: For each feature, the number of its unordered categories, or 0.
    """
    headers = get_field(document, "trees", list)
    node_counts = [get_field(header, "node_count", int) for header in headers]
    require(min(node_counts, default=1) >= 1, "node_count must be at least 1.")
    shapes: dict[str, tuple[int, ...]] = dict.fromkeys(DTYPES, (sum(node_counts),))
    shapes["value"] += (output_count,)
    del shapes["category_sets"]
    arrays = {name: _read_array(buffers, name, shape) for name, shape in shapes.items()}
    sizes = np.array(node_counts, dtype=np.intp)
    _check_topology(arrays["left"], arrays["depth"], sizes)
    is_categorical = _check_node_fields(arrays, np.array(category_counts) > 0)

    width = get_field(document, "category_count", int)
    require(0 <= width <= max(category_counts) + 1, f"category_count cannot be {width}.")
    sets = _read_array(buffers, "category_sets", (int(is_categorical.sum()), width))
    require(((sets >= -1) & (sets <= 1)).all(), "category_sets must hold only -1, 0 and 1.")
    set_offsets = np.concatenate([[0], is_categorical.cumsum()])

    trees = []
    for header, start, size in zip(headers, sizes.cumsum() - sizes, node_counts, strict=True):
        tree = Tree(
            **{name: array[start : start + size] for name, array in arrays.items()},
            category_sets=sets[set_offsets[start] : set_offsets[start + size]],
            draw=_decode_draw(get_field(header, "draw", dict, NULL), len(category_counts)),
        )
        if not get_field(header, "has_leaf_cost", bool):
            tree.leaf_cost = None
        trees.append(tree)
    return trees


def _read_array(buffers: Buffers, name: str, shape: tuple[int, ...]) -> Array:
    file_dtype, memory_dtype = DTYPES[name]
    require(f"{name}.bin" in buffers, f"{name}.bin is missing.")
    data, size = buffers[f"{name}.bin"], math.prod(shape) * np.dtype(file_dtype).itemsize
    require(len(data) == size, f"{name}.bin must have {size:,} bytes; got {len(data):,}.")
    return np.frombuffer(data, file_dtype).astype(memory_dtype).reshape(shape)


def _check_topology(left: Ints, depth: Ints, sizes: Ints) -> None:
    """Children follow their parent within its tree, so there is no cycle and traversal ends."""
    if not len(sizes):
        return
    roots = compute_starts(sizes)
    offsets, splits = roots.repeat(sizes), np.flatnonzero(left != -1)
    is_later = left[splits] > splits - offsets[splits]
    require(is_later.all(), "left must be -1, or greater than its node's index.")
    is_inside = left[splits] < sizes.repeat(sizes)[splits] - 1
    require(is_inside.all(), "left has a child index outside its tree.")
    children = (left + offsets)[splits] + np.arange(2)[:, None]
    parent_counts = np.bincount(np.concatenate([roots, *children]), minlength=len(left))
    require((parent_counts == 1).all(), "every node but the root must have exactly one parent.")
    require(
        not depth[roots].any() and (depth[children] == depth[splits] + 1).all(),
        "depth must be 0 at a root, and 1 more in each child.",
    )


def _check_node_fields(arrays: dict[str, Array], has_categories: Bools) -> Bools:
    """Return whether each node is a categorical split."""
    feature, is_split = arrays["feature"], arrays["left"] >= 0
    require(
        np.where(is_split, (feature >= 0) & (feature < len(has_categories)), feature == -1).all(),
        f"feature must be from 0 to {len(has_categories) - 1} at a split, and -1 at a leaf.",
    )
    is_categorical: Bools = is_split & has_categories[feature]
    require(
        (np.isnan(arrays["threshold"]) == (is_categorical | ~is_split)).all(),
        "threshold must be NaN exactly at leaves and categorical splits.",
    )
    for name in ("value", "weight", "gain"):
        require(np.isfinite(arrays[name]).all(), f"{name} must be finite.")
    for name in ("weight", "count"):
        require((arrays[name] >= 0).all(), f"{name} must not be negative.")
    return is_categorical


def _decode_draw(draw: JsonObject | None, feature_count: int) -> FeatureDraw | None:
    if draw is None:
        return None
    result = FeatureDraw(*(get_field(draw, field.name, int) for field in fields(FeatureDraw)))
    require(
        0 <= result.seed < 2**64 and 1 <= result.n_features <= feature_count,
        "a tree's draw has a seed or n_features out of range.",
    )
    return result
