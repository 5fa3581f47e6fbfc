"""The methods and lazy attributes that give access to an ensemble's trees."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from boosting_lab.ensembles import Ensemble, Member, list_trees
from boosting_lab.errors import InputError
from boosting_lab.estimators.base import Classifier, Estimator
from boosting_lab.estimators.fitted_tree import compute_decision_paths
from boosting_lab.estimators.tree_parameters import get_tree_parameters
from boosting_lab.trees import Tree
from boosting_lab.utils.arrays import Array, Floats, Ints


class EnsembleMethods(Estimator):
    @cached_property
    def estimators_(self) -> Any:
        """The trees as fitted `DecisionTree` estimators, built on first access.

        A list; for gradient boosting, an array of regressors of shape (n_rounds, n_channels).
        """
        self._check_fitted(AttributeError)
        members = self.model_.members
        if external := self._list_external_learners():
            return [learner.estimator for learner in external]
        if not all(isinstance(member.learners[0], Tree) for member in members):
            raise AttributeError("estimators_ requires weak_learner='tree'.")
        if self._history:
            parameters = self._history.list_tree_parameters()
        else:
            parameters = [get_tree_parameters(self)] * len(members)
        rounds = [
            [self._wrap_tree(tree, member, tree_parameters) for tree in list_trees(member)]
            for member, tree_parameters in zip(members, parameters, strict=False)
        ]
        if self._spec.fits_residuals:
            return np.array(rounds, dtype=object)
        return [estimator for (estimator,) in rounds]

    def __len__(self) -> int:
        self._check_fitted(AttributeError)
        return len(self.model_.members)

    def __getitem__(self, index: int) -> Any:
        return self.estimators_[index]

    def __bool__(self) -> bool:
        """True even before `fit`, when there is no length."""
        return True

    def _create_tree_estimator(self, classify: bool, parameters: dict[str, Any]) -> Estimator:
        raise NotImplementedError

    def _list_trees(self) -> list[Tree]:
        if self._list_external_learners():
            raise InputError("apply and decision_path require a tree as the estimator.")
        return [tree for member in self.model_.members for tree in list_trees(member)]

    def _wrap_tree(self, tree: Tree, member: Member, parameters: dict[str, Any]) -> Estimator:
        classify = self._is_classifier and not self._spec.fits_residuals
        seed = tree.draw.seed if tree.draw else member.seed
        estimator = self._create_tree_estimator(classify, parameters | {"random_state": seed})
        inherited = ["feature_names_in_", "table_schema_", *["classes_", "n_classes_"] * classify]
        attributes = {name: value for name, value in vars(self).items() if name in inherited}
        schema, has_missing_values = self.schema_, self._features_with_missing_values
        if (features := member.features) is not None:  # it takes only those columns of X
            positions = features.searchsorted(tree.feature)
            tree = replace(tree, feature=np.where(tree.feature < 0, -1, positions))
            schema = schema.select_columns(features.tolist())
            has_missing_values = np.asarray(has_missing_values)[features]
            attributes.pop("table_schema_", None)
            if "feature_names_in_" in attributes:
                attributes["feature_names_in_"] = attributes["feature_names_in_"][features]
        if self.model_.decision_scale != 1:
            tree = replace(tree, value=tree.value * self.model_.decision_scale)
        n_classes = self.model_.n_classes * classify
        estimator.model_ = Ensemble(
            n_classes, "mean", tree.value[0], members=[Member((tree,), 1.0)]
        )
        estimator.schema_, estimator._features_with_missing_values = schema, has_missing_values
        attributes |= {"n_features_in_": len(schema.categories), "n_outputs_": 1}
        vars(estimator).update(attributes, n_estimators_=1, stop_reason_=None)
        return estimator


class AveragingMethods(EnsembleMethods):
    @property
    def estimators_samples_(self) -> list[Array]:
        """For each tree, the sorted indices of the rows that it drew, with repeats."""
        draws = self._get_history(AttributeError).iterate_draws()
        return [np.arange(len(counts), dtype=np.int32).repeat(counts) for counts in draws]

    @property
    def estimators_features_(self) -> list[Ints]:
        """For each tree, the indices of the columns that its estimator takes."""
        self._check_fitted(AttributeError)
        all_features = np.arange(len(self.schema_.categories))
        return [all_features if m.features is None else m.features for m in self.model_.members]

    def apply(self, X: Any) -> Ints:
        """Return each row's leaf in each tree, shape (n_rows, n_trees)."""
        rows = self._encode_features(X)
        return np.column_stack([tree.apply(rows) for tree in self._list_trees()])

    def decision_path(self, X: Any) -> tuple[Any, Ints]:
        """Return the trees' decision paths side by side, and each tree's first column in them."""
        rows = self._encode_features(X)
        return compute_decision_paths(self._list_trees(), rows)


class BaggedClassifierMethods(Classifier):
    @property
    def decision_function(self) -> Callable[[Any], Floats]:
        """A function of X: the mean of the estimators' own, if `estimator` has one."""
        if not hasattr(vars(self).get("estimator"), "decision_function"):
            raise AttributeError("decision_function requires an estimator that has one.")
        return self._average_decisions

    def _average_decisions(self, X: Any) -> Floats:
        rows = self._encode_features(X)
        scores = [
            learner.estimator.decision_function(learner.select_inputs(rows))
            for learner in self._list_external_learners()
        ]
        return np.asarray(np.mean(scores, axis=0))


class GradientMethods(EnsembleMethods):
    def apply(self, X: Any) -> Ints:
        """Return each row's leaves: shape (n_rows, n_rounds), by n_channels for a classifier."""
        rows = self._encode_features(X)
        leaves = np.column_stack([tree.apply(rows) for tree in self._list_trees()])
        return (
            leaves.reshape(len(rows), len(self.model_.members), -1)
            if self._is_classifier
            else leaves
        )


class BoostedClassifierMethods(Classifier):
    def decision_function(self, X: Any) -> Floats:
        """Return the log odds of the second class, shape (n_rows,), halved for exponential loss.

        With more than two classes, return a score for each: shape (n_rows, n_classes).
        """
        rows = self._encode_features(X)
        return self._scale_score(self.model_.compute_score(rows))

    def staged_decision_function(self, X: Any) -> Iterator[Floats]:
        """Yield what `decision_function` would return after each round."""
        rows, model = self._encode_features(X), self.model_
        score = model.compute_score(rows, rounds=0)
        for batch in model.get_batch_slices(len(rows)):
            for contribution in model.compute_contributions(model.members[batch], rows):
                score = score + contribution
                yield self._scale_score(score)

    def _scale_score(self, score: Floats) -> Floats:
        return (score[:, 0] if score.shape[1] == 1 else score) * self.model_.decision_scale
