"""The integral that gives the SHAP values of a sum of trees in polynomial time.

For a leaf with value v, let z_k be the share of training weight that its path keeps at the splits
on feature k, let o_k be 1 if the row passes those splits and else 0, and let
f_k(t) = z_k (1 - t) + o_k t. The Shapley weights are beta integrals, so the leaf gives feature j

    integral over t in [0, 1] of  v * (product over k of f_k(t)) * (o_j - z_j) / f_j(t).

With m features on the path the integrand is a polynomial of degree m - 1, so Gauss-Legendre
quadrature with ceil(m / 2) points is exact. by_leaf.py and by_level.py both evaluate it: the first
takes less time for each row, and the second less to prepare.
"""

from functools import cache

import numpy as np

from boosting_lab.utils.arrays import Floats


@cache
def compute_gauss_legendre_rule(point_count: int) -> tuple[Floats, Floats]:
    """Points and weights on [0, 1], by Golub and Welsch. The site omits numpy.polynomial."""
    k = np.arange(1, point_count)
    points, vectors = np.linalg.eigh(np.diag(k / np.sqrt(4 * k**2 - 1), -1))
    return (points + 1) / 2, vectors[0] ** 2
