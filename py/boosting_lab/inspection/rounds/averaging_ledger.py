"""Explains one tree of an averaging ensemble, or one level of a single tree."""

import numpy as np

from boosting_lab.ensembles import AveragingRound, compute_row_losses
from boosting_lab.inspection.rounds.formulas import (
    MAX_TERMS,
    build_equation,
    build_expanded_equation,
)
from boosting_lab.inspection.rounds.nodes import describe_split, get_decision_path, get_node_rows
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.splits import NodeSplitSearch
from boosting_lab.inspection.rounds.steps import (
    ExplanationColumn,
    ExplanationStep,
    ExplanationTable,
    LedgerField,
)
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Floats, Ints
from boosting_lab.utils.formatting import format_count

MAX_LISTED_SPLITS = 32
MAX_CANDIDATE_ROWS = 200


def select_example_row(context: RoundContext) -> int:
    """The index of a row under the level's best split, or of a high-loss least-drawn row."""
    if context.spec.is_ensemble:
        train, draws = context.dataset.train, _get_round(context).draws
        rows = np.flatnonzero(draws == draws.min())[:MAX_CANDIDATE_ROWS]
        predictions = context.tree.predict(train.X[rows])
        return int(
            rows[
                compute_row_losses(
                    predictions, train.y[rows], len(context.dataset.classes)
                ).argmax()
            ]
        )
    level = _get_level_nodes(context)
    if not len(level):
        return 0
    return int(
        (context.tree.apply(context.dataset.train.X) == context.tree.left[level[0]]).argmax()
    )


def list_fields(context: RoundContext) -> list[LedgerField]:
    X, draws, output_name = (
        context.dataset.train.X,
        _get_round(context).draws,
        get_tracked_output_name(context),
    )

    def build_output_field(tree: Tree, key: str, label: str) -> LedgerField:
        return LedgerField(
            key, label, lambda rows: select_tracked_output(context, tree.predict(X[rows]), rows)
        )

    if not context.spec.is_ensemble:
        tree = context.tree
        return [
            LedgerField("leaf", "Rows in leaf", lambda rows: tree.count[tree.apply(X[rows])]),
            build_output_field(
                tree.prune_to_depth(context.number - 1), "old", f"{output_name} before"
            ),
            build_output_field(tree, "new", f"{output_name} after"),
        ]
    bootstrap_fields = [
        LedgerField("draws", "Times drawn", draws.take),
        LedgerField("bag", "Bag", (draws > 0).take, "text", ("out", "in")),
    ]
    return [
        *(bootstrap_fields if context.spec.bootstraps else []),
        build_output_field(context.tree, "says", f"Tree's {output_name}"),
        LedgerField(
            "old", "Mean before", lambda rows: _compute_mean(context, rows, context.number - 1)
        ),
        LedgerField("new", "Mean after", lambda rows: _compute_mean(context, rows, context.number)),
    ]


def build_steps(context: RoundContext, row: int) -> list[ExplanationStep]:
    nodes = get_decision_path(context.tree, context.dataset.train.X[row])
    if not context.spec.is_ensemble:
        return [*_explain_splits(context, row, nodes), _explain_leaf(context, row, nodes)]
    leaf = _explain_leaf(context, row, nodes)
    return [
        *([_explain_sampling(context, row)] if context.spec.bootstraps else []),
        *([_explain_random_thresholds(context)] if context.spec.random_thresholds else []),
        leaf,
        _explain_running_mean(context, row, leaf.equations[0].result),
    ]


def select_tracked_output(context: RoundContext, outputs: Floats, rows: Ints) -> Floats:
    """One value per row: the prediction, P(class 1) of two classes, or P(true class)."""
    if len(context.dataset.classes) > 2:
        return np.asarray(outputs[np.arange(len(rows)), context.dataset.train.y[rows]])
    return outputs[:, -1]


def get_tracked_output_name(context: RoundContext) -> str:
    classes = context.dataset.classes
    if not classes:
        return "value"
    return "P(own class)" if len(classes) > 2 else f"P({classes[-1]})"


def _get_round(context: RoundContext) -> AveragingRound:
    assert isinstance(context.round_record, AveragingRound)
    return context.round_record


def _compute_mean(context: RoundContext, rows: Ints, trees: int) -> Floats:
    if not trees:
        return np.full(len(rows), np.nan)
    return select_tracked_output(
        context, context.model.predict(context.dataset.train.X[rows], trees), rows
    )


def _get_level_nodes(context: RoundContext) -> Ints:
    """The nodes split in this round, in decreasing order of gain."""
    tree = context.tree
    nodes = np.flatnonzero((tree.depth == context.number - 1) & (tree.feature >= 0))
    return nodes[np.argsort(-tree.gain[nodes], kind="stable")]


def _explain_splits(context: RoundContext, row: int, nodes: list[int]) -> list[ExplanationStep]:
    tree, level, name = context.tree, _get_level_nodes(context), context.format_row_name(row)
    if not len(level):
        return [ExplanationStep("Split the leaves", "The tree has no split: it is one leaf.")]
    search, listed_nodes = (
        NodeSplitSearch(context, nodes[: context.number]),
        level[:MAX_LISTED_SPLITS].tolist(),
    )
    columns = [
        ExplanationColumn(
            "Question", "text", [str(describe_split(context, n)) for n in listed_nodes]
        ),
        ExplanationColumn("Rows", "number", tree.count[listed_nodes].tolist()),
        ExplanationColumn(
            search.gain_name,
            "number",
            (tree.gain[listed_nodes] / tree.weight[listed_nodes]).tolist(),
        ),
    ]
    text = "Each leaf asks the question that gains most."
    recipe = context.recipe
    if recipe.max_leaf_nodes or recipe.ccp_alpha or recipe.pruned_paths:
        text += " The finished tree is shown a level at a time, with only the splits that it kept."
    text += f" This level makes {format_count(len(level), 'split')}."
    if len(listed_nodes) < len(level):
        text += f" These {len(listed_nodes)} matter most."
    table = ExplanationTable(
        columns, listed_nodes.index(search.node) if search.node in listed_nodes else None
    )
    split_step = ExplanationStep("Split the leaves", text, table=table)
    if tree.feature[search.node] < 0:
        return [split_step]
    text = (
        f"{name.capitalize()} meets “{describe_split(context, search.node)}”. The gain "
        "is the impurity before, less that of each side by its share of the rows."
        f"{context.weighting_note}"
    )
    return [
        split_step,
        ExplanationStep("Score a split", text, [search.build_chosen_gain_equation()]),
    ]


def _explain_sampling(context: RoundContext, row: int) -> ExplanationStep:
    draws, groups = _get_round(context).draws, context.dataset.train.groups
    n, oob_count = len(draws), int((draws == 0).sum())
    # A bootstrap draws units: rows, or groups of copies by the mean weight of their rows.
    units = np.arange(n) if groups is None else np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(units)
    unit_weights = np.bincount(units, context.sample_weights) / sizes
    draw_count = round((np.bincount(units, draws) / sizes).sum())
    text = (
        f"{format_count(draw_count, 'draw')} with replacement left "
        f"{format_count(oob_count, 'row')} out of the bag. "
    )
    if len(sizes) < n:
        split = context.dataset.split
        companions = "its group" if split and split.strategy == "group" else "its copies"
        text += f"A draw takes a row with {companions}: one of g = {len(sizes):,} groups. "
    values = {"n": n, "g": len(sizes), "m": draw_count}
    base = "n" if len(sizes) == n else "g"
    exponent = base if draw_count == len(sizes) else "m"
    probabilities = unit_weights[units] / unit_weights.sum()
    expected = float(((1 - probabilities) ** draw_count).mean())
    equation = build_equation("expected", f"(1 - 1/{base})**{exponent}", expected, **values)
    if context.has_class_weights:
        text += "The chance p that a draw picks a row is in proportion to its class's weight. "
        pairs = zip(*np.unique(probabilities, return_counts=True), strict=True)
        terms = [f"{count} * (1 - {p})**{draw_count}" for p, count in pairs]
        numbers = " + ".join(terms if len(terms) <= MAX_TERMS else [terms[0], "...", terms[-1]])
        rule = f"Σ((1 - p)**{exponent}) / n"
        equation = build_expanded_equation("expected", rule, expected, f"({numbers}) / {n}")
    if exponent == "m":
        text += "m is the number of draws. "
    draw_text = f"came up {format_count(draws[row], 'time')}" if draws[row] else "is out of bag"
    return ExplanationStep(
        "Draw a bootstrap sample",
        f"{text}{context.format_row_name(row).capitalize()} {draw_text}.",
        [build_equation("share", "n_out / n", oob_count / n, n_out=oob_count, n=n), equation],
    )


def _explain_random_thresholds(context: RoundContext) -> ExplanationStep:
    text = (
        "" if context.spec.bootstraps else "The tree sees every row once: there is no bootstrap. "
    )
    text += "Each node tries one random split for each feature drawn, and keeps the best of those."
    equations = []
    if context.tree.feature[0] >= 0:
        text += f" The root kept “{describe_split(context, 0)}”."
        equations.append(NodeSplitSearch(context, [0]).build_chosen_gain_equation())
    return ExplanationStep("Draw random thresholds", text, equations)


def _explain_leaf(context: RoundContext, row: int, nodes: list[int]) -> ExplanationStep:
    tree, fit_target, classes = context.tree, context.fit_target, context.dataset.classes
    rows = get_node_rows(tree, nodes, context.dataset.train.X, fit_target)
    counts, y = fit_target.weights[rows], fit_target.targets[rows]
    tree_output = select_tracked_output(context, tree.value[nodes[-1:]], np.array([row]))[0]
    is_weighted = context.has_class_weights and not context.is_resampled
    n = len(rows) if is_weighted else round(counts.sum())
    noun = "draw" if context.is_resampled else "row"
    text = (
        f"{context.format_row_name(row).capitalize()} lands in a leaf of {format_count(n, noun)}. "
    )
    if classes:
        k = context.dataset.train.y[row] if len(classes) > 2 else len(classes) - 1
        symbol, share = ("Σw", "weighted share") if is_weighted else ("n", "share")
        text += f"The tree's answer h is the {share} of them that are {classes[k]}."
        values = {f"{symbol}_class": counts[y == k].sum(), symbol: counts.sum()}
        answer = build_equation("h", f"{symbol}_class / {symbol}", tree_output, **values)
    else:
        text += "The tree's answer h is the mean of their targets."
        answer = build_equation("h", "Σy / n", tree_output, Σy=float(counts @ y), n=n)
    return ExplanationStep("Read the leaf", text, [answer])


def _explain_running_mean(context: RoundContext, row: int, tree_output: float) -> ExplanationStep:
    t, rows = context.number, np.array([row])
    if t == 1:
        first = build_equation("mean", "h", tree_output)
        return ExplanationStep(
            "Update the running mean", "The first tree is the whole model.", [first]
        )
    old, new = _compute_mean(context, rows, t - 1)[0], _compute_mean(context, rows, t)[0]
    return ExplanationStep(
        "Update the running mean",
        f"Every tree has an equal vote, so tree t = {t} moves the mean by 1/{t} of the difference.",
        [build_equation("mean_new", "mean + (h - mean) / t", new, mean=old, h=tree_output, t=t)],
    )
