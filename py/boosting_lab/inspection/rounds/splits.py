"""The gains of one node's candidate splits, and of a split that the user chooses."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boosting_lab.inspection.impurity import ImpurityPlotData, build_impurity_plot
from boosting_lab.inspection.rounds import nodes as tree_nodes
from boosting_lab.inspection.rounds.formulas import Equation, build_equation
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.steps import (
    ExplanationColumn,
    ExplanationStep,
    ExplanationTable,
)
from boosting_lab.trees import (
    Entropy,
    FeatureMatrix,
    FeatureScan,
    Gini,
    SecondOrder,
    compute_impurity,
    compute_split_gain,
    scan_feature,
)
from boosting_lab.utils.arrays import Bools, Floats, Ints
from boosting_lab.utils.formatting import format_count
from boosting_lab.utils.typescript import NullableFloat

MAX_PLOTTED_CANDIDATES = 240


@dataclass(frozen=True)
class FeatureGains:
    """`positions` holds thresholds, or i + 0.5 for a split after `categories[i]`."""

    feature: int
    name: str
    is_allowed: bool
    categories: list[str] | None
    is_date: bool
    low: float
    high: float
    positions: Floats
    gains: Floats
    best_split: tree_nodes.SplitCondition | None  # None if the feature cannot split these rows
    best_position: NullableFloat
    best_gain: NullableFloat


@dataclass(frozen=True)
class ChosenSplit:
    """The split that the tree made at a node."""

    feature: int
    threshold: NullableFloat  # not finite for a split by category or by missing value
    gain: float


@dataclass(frozen=True)
class CustomSplitScore:
    step: ExplanationStep
    gain: float


@dataclass(frozen=True)
class NodeSplitSearch:
    """The search for a split at the last of `nodes`.

    Gains are impurity decreases, per unit of the node's weight. XGBoost's is left as a sum, which
    is how its gamma measures it.
    """

    context: RoundContext
    nodes: list[int]

    @property
    def node(self) -> int:
        return self.nodes[-1]

    @cached_property
    def rows(self) -> Ints:
        context = self.context
        return tree_nodes.get_node_rows(
            context.tree, self.nodes, context.dataset.train.X, context.fit_target
        )

    @cached_property
    def gain_divisor(self) -> float:
        fit_target = self.context.fit_target
        return (
            1.0
            if isinstance(fit_target.criterion, SecondOrder)
            else fit_target.weights[self.rows].sum()
        )

    @cached_property
    def allowed_features(self) -> Ints | None:
        tree = self.context.tree
        return tree.get_drawn_features(self.node) if tree.feature[self.node] >= 0 else None

    @property
    def impurity_name(self) -> str:
        criterion = self.context.fit_target.criterion
        if isinstance(criterion, Gini):
            return "Entropy" if isinstance(criterion, Entropy) else "Gini"
        return "Variance"

    @property
    def gain_name(self) -> str:
        if isinstance(self.context.fit_target.criterion, SecondOrder):
            return "Gain"
        names = {
            "Gini": "Gini gain",
            "Entropy": "Information gain",
            "Variance": "Variance reduction",
        }
        return names[self.impurity_name]

    @property
    def chosen_split(self) -> ChosenSplit | None:
        """None at a leaf."""
        tree, node = self.context.tree, self.node
        if tree.feature[node] < 0:
            return None
        gain = tree.gain[node] / self.gain_divisor
        return ChosenSplit(int(tree.feature[node]), tree.threshold[node], gain)

    @cached_property
    def goes_left(self) -> Bools | None:
        """Whether each of `rows` takes the yes branch of the tree's split. None at a leaf."""
        tree, X = self.context.tree, self.context.dataset.train.X
        if (feature := tree.feature[self.node]) < 0:
            return None
        return tree_nodes.goes_left(tree, self.node, X[self.rows, feature])

    @property
    def impurity_plot(self) -> ImpurityPlotData | None:
        context = self.context
        return build_impurity_plot(
            context.fit_target, self.rows, self.goes_left, context.dataset.classes
        )

    @property
    def search_note(self) -> str:
        """Why the tree can have missed a better threshold, or "" if it tried every one."""
        if self.context.spec.random_thresholds:
            return (
                "The tree tried only one random split for each feature drawn, so its choice "
                "need not be at a curve's peak."
            )
        bins = self.context.recipe.max_bins
        return f"The tree tried only the edges of up to {bins} bins a feature." if bins else ""

    def compute_feature_gains(self, f: int) -> FeatureGains:
        feature, candidates = self.context.dataset.features[f], self._scan_feature(f)
        gains, best, best_position, best_gain = (
            candidates.gains / self.gain_divisor,
            None,
            np.nan,
            np.nan,
        )
        if candidates.categories is None:
            names, values = None, self.context.dataset.train.X[self.rows, f]
            low, high = np.fmin.reduce(values), np.fmax.reduce(values)
            positions = np.minimum(candidates.thresholds, high)
        else:
            names = tree_nodes.get_category_names(feature, candidates.categories.tolist())
            low, high, positions = -0.5, len(names) - 0.5, candidates.cuts + 0.5
        if len(gains):
            best_index = int(
                np.argmax(gains >= gains.max() - 1e-9 * abs(gains.max()))
            )  # the first of ties
            best_position, best_gain = positions[best_index], gains[best_index]
            if candidates.categories is None:
                best = tree_nodes.describe_threshold_split(
                    feature, candidates.thresholds[best_index], candidates.missing_left[best_index]
                )
            else:
                best = tree_nodes.describe_category_split(
                    feature, candidates.categories[: candidates.cuts[best_index] + 1].tolist()
                )
        allowed = self.allowed_features is None or f in self.allowed_features
        plotted_indices = _downsample_by_maximum(gains)
        curve = positions[plotted_indices], gains[plotted_indices]
        return FeatureGains(
            f,
            feature.name,
            allowed,
            names,
            feature.is_date,
            low,
            high,
            *curve,
            best,
            best_position,
            best_gain,
        )

    def rank_features(self, features: list[FeatureGains]) -> list[FeatureGains]:
        """Sort with the tree's split feature first, then by decreasing best gain."""
        chosen = self.context.tree.feature[self.node]
        return sorted(
            features,
            key=lambda f: (
                f.feature != chosen,
                -float(f"{f.best_gain:.9g}") if f.best_split else np.inf,
            ),
        )

    def build_stump_table(
        self, features: list[FeatureGains], is_answer: bool = False
    ) -> ExplanationTable:
        """Each feature's best split, with the tree's choice marked."""
        before = compute_impurity(self.context.fit_target, self.rows)
        gains = [f.best_gain for f in features]
        questions = [str(f.best_split or f"{f.name} cannot split") for f in features]
        columns = [
            ExplanationColumn("Best stump", "text", questions),
            ExplanationColumn(
                f"{self.impurity_name} after",
                "number",
                [_zero_rounding_error(before - g, before) for g in gains],
                is_answer,
            ),
            ExplanationColumn(self.gain_name, "number", gains, is_answer),
        ]
        chosen = self.context.tree.feature[self.node]
        return ExplanationTable(
            columns, next((i for i, f in enumerate(features) if f.feature == chosen), None)
        )

    def build_chosen_gain_equation(self) -> Equation:
        assert self.goes_left is not None
        gain = self.context.tree.gain[self.node] / self.gain_divisor
        return self.build_gain_equation(self.goes_left, gain)

    def score_custom_split(self, f: int, threshold: float) -> CustomSplitScore:
        feature, values = (
            self.context.dataset.features[f],
            self.context.dataset.train.X[self.rows, f],
        )
        if feature.categories:
            order = self._scan_feature(f).categories
            assert order is not None
            codes = order[: max(1, int(threshold + 0.5))].tolist()
            question = tree_nodes.describe_category_split(feature, codes)
            left = np.isin(np.nan_to_num(values, nan=-1), codes)
        else:
            left, missing = values <= threshold, np.isnan(values)
            # Missing values go to whichever side scores better, as they do in the tree.
            with_missing = bool(missing.any()) and self._compute_gain(
                left | missing
            ) > self._compute_gain(left)
            question = tree_nodes.describe_threshold_split(feature, threshold, with_missing)
            left = left | missing & with_missing
        yes, no, gain = int(left.sum()), int((~left).sum()), self._compute_gain(left)
        note = self.context.weighting_note if yes and no else ""
        comparison = self._compare_with_tree(f, gain, yes, no)
        text = f"Yes for {format_count(yes, 'row')} and no for {no:,}.{note} {comparison}"
        equations = [self.build_gain_equation(left, gain)] if yes and no else []
        return CustomSplitScore(ExplanationStep(f"Your split: {question}", text, equations), gain)

    def _compare_with_tree(self, f: int, gain: float, yes: int, no: int) -> str:
        chosen = self.context.tree.gain[self.node] / self.gain_divisor
        if not yes or not no:
            return "All rows are on one side, so the gain is 0."
        if min(yes, no) < self.context.recipe.min_samples_leaf:
            return "The tree could not make it: one side is under the leaf size."
        if self.context.tree.feature[self.node] < 0:
            return "The tree made no split here."
        if abs(gain - chosen) <= 1e-9 * chosen + 1e-15:
            return "It scores just as well as the tree's."
        if gain < chosen:
            return (
                f"It earns {np.floor(100 * max(gain, 0) / (chosen or 1)):.0f}% of the tree's gain."
            )
        if self.allowed_features is not None and f not in self.allowed_features:
            return "It beats the tree's, but the forest did not allow this feature here."
        return f"It beats the tree's. {self.search_note}".rstrip()

    def _scan_feature(self, f: int) -> FeatureScan:
        """The candidates that the tree evaluated for feature `f`: bin edges if it was binned."""
        context, recipe = self.context, self.context.recipe
        values, categorical = context.dataset.train.X[:, f], context.dataset.features[f].categories
        if categorical or not recipe.max_bins:
            return scan_feature(
                context.fit_target, self.rows, values, bool(categorical), recipe.min_samples_leaf
            )
        bins = FeatureMatrix(
            values[:, None], np.zeros(1, bool), recipe.max_bins, context.training_mask
        )
        codes = np.where(np.isnan(values), np.nan, bins.codes[0])
        candidates = scan_feature(
            context.fit_target, self.rows, codes, False, recipe.min_samples_leaf
        )
        used_bins = np.flatnonzero(np.bincount(bins.codes[0, self.rows]))
        thresholds = bins.compute_thresholds(
            np.zeros(1, np.intp), used_bins[candidates.cuts], used_bins[candidates.cuts + 1]
        )
        return replace(candidates, thresholds=thresholds)

    def _compute_gain(self, left: Bools) -> float:
        return compute_split_gain(self.context.fit_target, self.rows, left) / self.gain_divisor

    def build_gain_equation(self, left: Bools, gain: float) -> Equation:
        fit_target = self.context.fit_target
        sides = {"": self.rows, "_yes": self.rows[left], "_no": self.rows[~left]}
        values = {}
        if isinstance(fit_target.criterion, SecondOrder):
            for side, rows in sides.items():
                values[f"G{side}"] = fit_target.weights[rows] @ fit_target.targets[rows]
                values[f"H{side}"] = fit_target.weights[rows].sum()
            rule = "G_yes**2 / (H_yes + λ) + G_no**2 / (H_no + λ) - G**2 / (H + λ)"
            return build_equation("gain", rule, gain, λ=fit_target.criterion.reg_lambda, **values)
        name = "Var" if self.impurity_name == "Variance" else self.impurity_name
        for side, rows in sides.items():
            values[f"{name}{side}"] = _zero_rounding_error(
                compute_impurity(fit_target, rows), compute_impurity(fit_target, self.rows)
            )
            values[f"share{side}"] = fit_target.weights[rows].sum() / self.gain_divisor
        rule = f"{name} - share_yes * {name}_yes - share_no * {name}_no"
        return build_equation("gain", rule, gain, **values)


def _zero_rounding_error(value: float, scale: float) -> float:
    """Return 0 if `value` is only rounding error relative to `scale`."""
    return 0.0 if abs(value) < 1e-13 * scale else value


def _downsample_by_maximum(gains: Floats) -> Ints:
    """Indices of at most MAX_PLOTTED_CANDIDATES gains: the maximum of each adjacent group."""
    size = max(1, -(-len(gains) // MAX_PLOTTED_CANDIDATES))
    groups = np.append(gains, np.full(-len(gains) % size, -np.inf)).reshape(-1, size)
    peaks: Ints = groups.argmax(axis=1) + size * np.arange(len(groups))
    return peaks
