"""Argsorts, by the method that is fastest on this processor.

With AVX2, numpy sorts values several times faster than it argsorts them, so each value carries its
index in its low bits. Elsewhere a radix sort is faster, which numpy's stable sort is for keys of
one or two bytes.
"""

from functools import cache

import numpy as np

from boosting_lab.utils.arrays import IN_WASM, Array, Floats, Ints, take_columns

MIN_CUSTOM_SORT_SIZE = 250 if IN_WASM else 2000  # numpy's own argsort is as fast below this


@cache
def has_simd_sort() -> bool:
    if IN_WASM:
        return False
    simd = np.show_config("dicts").get("SIMD Extensions")
    extensions = [*simd.get("baseline", ()), *simd.get("found", ())] if simd else []
    return "AVX2" in extensions or "X86_V3" in extensions


def argsort_floats(values: Floats) -> Ints:
    """values.argsort(), with NaN last."""
    if len(values) < MIN_CUSTOM_SORT_SIZE:
        return values.argsort()
    bits = np.fmin(values, np.inf).view(np.int64) + np.isnan(values)
    bits ^= (bits >> 63) & (2**63 - 1)  # as integers, the bits are now in the values' order
    if not has_simd_sort():
        bits ^= -(2**63)
        return np.lexsort(list(bits.view(np.uint16).reshape(-1, 4).T))
    index_mask = 2 ** len(values).bit_length() - 1
    packed = bits & ~index_mask
    packed += np.arange(len(values))
    packed.sort()
    order: Ints = (packed & index_mask).astype(np.intp, copy=False)
    # Values that differ only in the overwritten low bits may be out of order.
    bits = take_columns(bits, order)
    if (bits[1:] < bits[:-1]).any():
        order = take_columns(order, bits.argsort(kind="stable"))
    return order


def argsort_by_node_and_code(nodes: Ints, n_nodes: int, codes: Array, n_codes: int) -> Ints:
    """For each row of `codes`, a stable argsort by node and then by code.

    Args:
        nodes: Values below `n_nodes`, shape (n_entries,).
        codes: Values below `n_codes`, shape (n_features, n_entries), which the result shares.
    """
    index_bits = len(nodes).bit_length()
    node_shift = n_codes.bit_length() + index_bits
    if not has_simd_sort() or n_nodes << node_shift >= 2**63:
        keys = _make_radix_keys(codes, n_codes)
        if n_nodes > 1:
            node_keys = _make_radix_keys(nodes, n_nodes)
            keys += [key[None].repeat(len(codes), axis=0) for key in node_keys]
        return np.lexsort(keys)
    dtype = np.dtype(np.int32 if n_nodes << node_shift < 2**31 else np.int64)
    packed: Array = np.left_shift(codes, index_bits, dtype=dtype)
    packed += np.left_shift(nodes, node_shift, dtype=dtype) + np.arange(len(nodes), dtype=dtype)
    packed.sort()
    packed &= 2**index_bits - 1
    return packed.astype(np.intp, copy=False)


def _make_radix_keys(values: Array, max_value: int) -> list[Array]:
    """Keys of one or two bytes for np.lexsort, least significant first."""
    if max_value < 2**8:
        return [values.astype(np.uint8, copy=False)]
    low = [values.astype(np.uint16, copy=False)]
    return low if max_value < 2**16 else low + _make_radix_keys(values >> 16, max_value >> 16)
