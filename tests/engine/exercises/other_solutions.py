"""Correct answers that differ from the course's in style, types, ties and thresholds."""

OTHER_SOLUTIONS = [
    (
        "gini",
        """
from math import log
def gini(c): return sum(x / sum(c) * (1 - x / sum(c)) for x in c)
def entropy(c): return sum(x / sum(c) * log(sum(c) / x, 2) for x in c if x)""",
    ),
    (
        "gini",
        """
def gini(c): return np.array(1 - c @ c / c.sum() ** 2, np.float32)
def entropy(c): return -(c / c.sum()) @ np.log2(c / c.sum() + 1e-9)""",
    ),
    (
        "gain",
        """
def information_gain(a, b):
    parent = [x + y for x, y in zip(a, b)]
    return entropy(parent) - sum(sum(c) * entropy(c) for c in (a, b)) / sum(parent)""",
    ),
    (
        "split",  # the last of the best, and the lower value as the threshold
        """
def best_split(X, y, w):
    def cost(split):
        left = X[:, split[0]] <= split[1]
        return sum(w[s].sum() * gini(np.bincount(y[s], w[s])) for s in (left, ~left))
    splits = [[j, t] for j in range(X.shape[1]) for t in sorted(set(X[:, j]))[:-1]]
    return min(reversed(splits), key=cost)""",
    ),
    (
        "tree",  # its own search, with every tie broken the other way
        """
def grow_tree(X, y, depth):
    def cost(split):
        left = X[:, split[0]] <= split[1]
        return sum(s.sum() - (np.bincount(y[s]) ** 2).sum() / s.sum() for s in (left, ~left))
    splits = [(j, t) for j in range(X.shape[1]) for t in sorted(set(X[:, j]))[:-1]]
    if not depth or not splits:
        return lambda x: max(sorted(y, reverse=True), key=list(y).count)
    j, t = min(reversed(splits), key=cost)
    children = [grow_tree(X[s], y[s], depth - 1) for s in (X[:, j] <= t, X[:, j] > t)]
    return lambda x: children[int(x[j] > t)](x)
def predict(tree, X): return [tree(x) for x in X]""",
    ),
    (
        "bagging",
        """
def draw_bootstrap(n, rng): return [int(rng.random() * n) for _ in range(n)]
def vote(p): return [max(sorted(c, reverse=True), key=list(c).count) for c in p.T]""",
    ),
    (
        "bagging",
        """
def draw_bootstrap(n, rng): return np.sort(np.random.choice(n, n))
def vote(p): return np.apply_along_axis(lambda c: np.bincount(c).argmax(), 0, p)""",
    ),
    (
        "oob",
        """
from statistics import multimode
def oob_vote(p, bag): return [max(multimode(c[~b]), default=-1) for c, b in zip(p.T, bag.T)]
def oob_error(v, y): return sum(a not in (b, -1) for a, b in zip(v, y)) / sum(v != -1)""",
    ),
    (
        "adaboost-step",
        """
import math
def compute_alpha(e): return math.atanh(1 - 2 * e)
def update_weights(w, alpha, y, h):
    new = [v * math.exp(2 * alpha) if a != b else v for v, a, b in zip(w, y, h)]
    return tuple(v / sum(new) for v in new)""",
    ),
    (
        "adaboost",  # unnormalised weights, and ties between features broken the other way
        """
def adaboost(X, y, n_rounds):
    w = np.ones(len(y))
    for _ in range(n_rounds):
        flipped = fit_stump(-X[:, ::-1], y, w)
        stump = lambda rows, flipped=flipped: flipped(-rows[:, ::-1])
        wrong = stump(X) != y
        odds = w[~wrong].sum() / w[wrong].sum()
        w[wrong] *= odds
        yield np.log(odds) / 2, stump""",
    ),
    (
        "gradient",
        """
def gradient_boost(X, y, n_rounds, rate):
    start, trees = sum(y) / len(y), ()
    while len(trees) < n_rounds:
        trees += (fit_tree(X, list(y - start - rate * sum(tree(X) for tree in trees))),)
    return [start, trees]""",
    ),
    (
        "loss",
        """
def loss(y, f): return np.log(np.cosh(y - f))
def negative_gradient(y, f): return np.tanh(y - f)""",
    ),
    (
        "loss",
        """
def loss(y, f): return [max(0.9 * r, -0.1 * r) for r in y - f]
def negative_gradient(y, f): return [0.9 if r > 0 else -0.1 for r in y - f]""",
    ),
]
