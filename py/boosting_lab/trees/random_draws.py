"""The random choices at a node: its features and, in Extra Trees, its thresholds.

Each is a hash of the node's key, which is a hash of the tree's seed and the path from the root. A
draw is therefore the same on every platform and in any batch, and can be repeated for display.
"""

import numpy as np

from boosting_lab.utils.arrays import Array, Bools, Floats, Ints, Keys, take_columns

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_HALF_BITS = np.uint64(32)
_CHILD_OFFSETS = np.array([1, _GOLDEN_RATIO], dtype=np.uint64)
_STREAM_MULTIPLIER = np.uint64(0x94D049BB133111EB)


def derive_child_keys(keys: Keys) -> Keys:
    """The keys of each node's left and right child, interleaved: shape (2 * n_nodes,)."""
    children: Keys = (mix_bits(keys) + _CHILD_OFFSETS[:, None]).T.ravel()
    return children


def derive_keys(keys: Keys, streams: Array) -> Keys:
    """An independent key for each non-negative integer in `streams`, broadcast against `keys`."""
    offsets = (streams.astype(np.uint64) + np.uint64(1)) * _STREAM_MULTIPLIER
    return mix_bits(mix_bits(keys + offsets))


def convert_to_uniform(keys: Keys) -> Floats:
    """A number in [0, 1) from the high 53 bits of each key."""
    return (keys >> np.uint64(11)).view(np.int64).astype(np.float64) * 2.0**-53


def draw_features(keys: Keys, n_features: int, n_draws: int) -> Ints:
    """The features that each node draws, without replacement: shape (n_draws, n_nodes)."""
    steps = np.arange(n_draws, dtype=np.uint64)[:, None]
    random_bits = mix_bits((keys + steps * _MULTIPLIER) * _GOLDEN_RATIO) >> _HALF_BITS
    offsets = random_bits * (np.uint64(n_features) - steps) >> _HALF_BITS
    swap_indices = (steps + offsets).astype(np.intp)
    if n_draws == 1:
        return swap_indices
    # A Fisher-Yates shuffle for each node, stopped after n_draws steps.
    permutations = np.empty((n_features, len(keys)), dtype=np.min_scalar_type(n_features))
    permutations.T[:] = np.arange(n_features, dtype=permutations.dtype)
    flat = permutations.ravel()
    swap_indices *= len(keys)
    swap_indices += np.arange(len(keys))
    drawn = np.empty_like(swap_indices)
    for features, indices, displaced in zip(drawn, swap_indices, permutations, strict=False):
        features[:] = flat[indices]
        flat[indices] = displaced.copy()
    return drawn


def draw_first_eligible_feature(keys: Keys, is_eligible: Bools) -> Ints:
    """For each node, the eligible feature that comes first in its order of drawing.

    Args:
        keys: Shape (n_nodes,).
        is_eligible: Shape (n_nodes, n_features). A node with no eligible feature gets feature 0.
    """
    n_features = is_eligible.shape[1]
    nodes, features = np.divmod(is_eligible.ravel().nonzero()[0], n_features)
    first = np.zeros(len(keys), dtype=np.intp)
    first[nodes] = features
    nodes = (np.bincount(nodes) > 1).nonzero()[0]  # the others have at most one eligible feature
    if len(nodes):
        drawn = draw_features(keys[nodes], n_features, n_features)
        steps = take_columns(is_eligible.ravel(), drawn.T + nodes[:, None] * n_features).argmax(1)
        first[nodes] = drawn[steps, np.arange(len(nodes))]
    return first


def mix_bits(keys: Keys) -> Keys:
    """One xorshift-multiply round of a hash."""
    return (keys ^ (keys >> _HALF_BITS)) * _MULTIPLIER
