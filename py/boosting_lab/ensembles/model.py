"""A fitted ensemble, and how it aggregates its members' outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from boosting_lab.ensembles.links import predict_classes, safe_exp, sigmoid, softmax
from boosting_lab.ensembles.median import compute_weighted_median
from boosting_lab.ensembles.rounds import Member, get_votes
from boosting_lab.trees import Tree, TreePredictor
from boosting_lab.utils.arrays import Floats

Aggregation = Literal["mean", "sum", "median"]

MAX_BATCH_SCORES = 200_000  # members x rows x channels computed at a time
MAX_BATCH_NODES = 500_000  # nodes concatenated at a time, so that a large model is not copied whole
VERSION_1_FIELDS = {"combine": "aggregation", "start": "initial_score", "_stacks": "_predictors"}


@dataclass(eq=False)
class Ensemble:
    """Members that each contribute to a score with one or more channels.

    Attributes:
        n_classes: The number of classes, or 0 for regression.
        aggregation: How contributions make the score.
            "mean": their mean (class fractions, or a value), which is the prediction.
            "sum": initial_score plus their sum. It goes through a sigmoid for two classes (one
                channel) and through a softmax for more.
            "median": their median weighted by the members' votes, which is the prediction.
        initial_score: The score with no members, shape (n_channels,).
        hard_votes: Whether a learner puts its whole vote on one class, as in AdaBoost.
        log_link: Whether a regression predicts exp(score).
        decision_scale: The factor from the score to scikit-learn's `decision_function`.
    """

    n_classes: int
    aggregation: Aggregation
    initial_score: Floats
    hard_votes: bool = False
    members: list[Member] = field(default_factory=list)
    log_link: bool = False
    decision_scale: float = 1.0
    _predictors: dict[object, tuple[TreePredictor, Floats]] | None = field(
        default=None, init=False, repr=False
    )

    def predict(self, X: Floats, rounds: int | None = None) -> Floats:
        """Predict from the first `rounds` members, or from all.

        Args:
            X: Shape (n_rows, n_features), encoded as in `Problem`.

        Returns:
            Probabilities of shape (n_rows, n_classes), or values of shape (n_rows, 1).
        """
        return self.apply_inverse_link(self.compute_score(X, rounds))

    def compute_score(self, X: Floats, rounds: int | None = None) -> Floats:
        """The score before the inverse link, shape (n_rows, n_channels)."""
        members = self.members[:rounds]
        if not members:
            return np.tile(self.initial_score, (len(X), 1))
        if self.aggregation == "median":
            return self._compute_median(members, X)[:, None]
        total = np.zeros((len(X), len(self.initial_score)))
        for batch in self._split_by_node_count(members):
            if not isinstance(batch[0].learners[0], Tree):
                total += self.compute_contributions(batch, X).sum(axis=0)
                continue
            for channel in range(len(batch[0].learners)):
                predictor, values = self._get_predictor(batch, channel)
                total[:, channel : channel + values.shape[1]] += predictor.sum_leaf_values(
                    X, values
                )
        return total / len(members) if self.aggregation == "mean" else self.initial_score + total

    def apply_inverse_link(self, scores: Floats) -> Floats:
        """Convert scores of shape (..., n_channels) to predictions."""
        if self.log_link:
            return safe_exp(scores)
        if self.aggregation != "sum" or not self.n_classes:
            return scores
        if self.n_classes != 2:
            return softmax(scores)
        probabilities = np.empty((*scores.shape[:-1], 2))
        probabilities[..., 1] = p = sigmoid(scores[..., 0])
        np.subtract(1, p, out=probabilities[..., 0])
        return probabilities

    def compute_contribution(self, member: Member, X: Floats) -> Floats:
        """What one member adds to the score, shape (n_rows, n_channels)."""
        return np.asarray(self.compute_contributions([member], X)[0])

    def compute_contributions(self, members: Sequence[Member], X: Floats) -> Floats:
        """What each member adds to the score, shape (n_members, n_rows, n_channels)."""
        if not isinstance(members[0].learners[0], Tree):
            outputs = np.array([member.learners[0].predict(X) for member in members])
            return self._weight_outputs(outputs, get_votes(members)[:, None, None])
        predictor, values = self._get_predictor(members)
        contributions = values.take(predictor.apply(X), 0, None, "clip")
        if len(contributions) == len(members):
            return contributions
        return contributions.reshape(len(members), self.n_classes, len(X)).transpose(0, 2, 1)

    def compute_node_contributions(self, members: Sequence[Member]) -> tuple[TreePredictor, Floats]:
        """The members' trees, and what each leaf adds to the score: (n_nodes, n_channels)."""
        predictor, values = self._get_predictor(members)
        tree_count = len(members[0].learners)
        if tree_count > 1:
            channels = predictor.tree_of_node[:, None] % tree_count
            values = values * (channels == np.arange(tree_count))
        return predictor, values

    def get_batch_slices(self, row_count: int) -> list[slice]:
        """Slices of `members` that are short enough to score at once on so many rows."""
        size = max(1, MAX_BATCH_SCORES // max(1, row_count * len(self.initial_score)))
        return [slice(start, start + size) for start in range(0, len(self.members), size)]

    def freeze_members(self) -> None:
        """Declare the members final, so that their concatenated trees can be cached."""
        self._predictors = {}

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_predictors": None if self._predictors is None else {}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({VERSION_1_FIELDS.get(name, name): v for name, v in state.items()})

    def _compute_median(self, members: list[Member], X: Floats) -> Floats:
        size, votes = max(1, MAX_BATCH_SCORES // len(members)), get_votes(members)
        blocks = (X[start : start + size] for start in range(0, max(1, len(X)), size))
        outputs = (self.compute_contributions(members, block)[:, :, 0] for block in blocks)
        return np.concatenate([compute_weighted_median(values, votes) for values in outputs])

    def _split_by_node_count(self, members: list[Member]) -> list[list[Member]]:
        first = members[0].learners[0]
        size = max(1, MAX_BATCH_NODES // first.n_nodes) if isinstance(first, Tree) else 1
        return [members[start : start + size] for start in range(0, len(members), size)]

    def _get_predictor(
        self, members: Sequence[Member], channel: int | None = None
    ) -> tuple[TreePredictor, Floats]:
        """The members' trees, or only those for one channel, and each node's contribution."""
        key = members[0], len(members), channel
        if self._predictors and key in self._predictors:
            return self._predictors[key]
        selection = slice(None) if channel is None else slice(channel, channel + 1)
        trees = [t for member in members for t in member.learners[selection] if isinstance(t, Tree)]
        predictor = TreePredictor(trees)
        values = predictor.value
        if self.aggregation == "sum":
            votes = get_votes(members).repeat(len(trees) // len(members)).repeat(predictor.sizes)
            values = self._weight_outputs(values, votes[:, None])
        is_reusable = channel is not None or len(members) == len(self.members)
        if self._predictors is not None and is_reusable:
            self._predictors[key] = predictor, values
        return predictor, values

    def _weight_outputs(self, outputs: Floats, votes: Floats) -> Floats:
        if self.aggregation != "sum":
            return outputs
        if not self.hard_votes:
            return votes * outputs
        # AdaBoost's sum of votes estimates half the log odds, hence the 2.
        classes = predict_classes(outputs)[..., None]
        encoded = 2 * classes - 1 if self.n_classes == 2 else classes == np.arange(self.n_classes)
        return np.asarray(2 * votes * encoded)
