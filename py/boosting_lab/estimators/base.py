"""Fitting and predicting, shared by all estimators."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from boosting_lab.ensembles import (
    Ensemble,
    Fit,
    MethodSpec,
    Problem,
    Recipe,
    Scorer,
    compute_importances,
    compute_r2_score,
    predict_classes,
)
from boosting_lab.ensembles.parallel import distribute_rounds
from boosting_lab.errors import InputError
from boosting_lab.estimators.arrays import InputMatrix, convert_target, convert_to_floats
from boosting_lab.estimators.conversion import create_recipe
from boosting_lab.estimators.external_learners import ExternalLearner, create_learner_factory
from boosting_lab.estimators.fitted_attributes import run_fit
from boosting_lab.estimators.history import FitHistory
from boosting_lab.estimators.inputs import Schema
from boosting_lab.estimators.parameters import validate_parameters
from boosting_lab.estimators.sklearn_protocol import SklearnProtocol, get_sklearn_class
from boosting_lab.estimators.tree_parameters import get_tree_parameters, is_tree
from boosting_lab.utils.arrays import Array, Bools, Floats


class _Fitted:
    """The attributes that every fit sets. They are apart so that they are not dataclass fields."""

    model_: Ensemble
    schema_: Schema
    # A version 1 pickle has neither of these.
    _history: FitHistory | None = None
    _features_with_missing_values: Bools | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(SklearnProtocol, _Fitted):
    _spec: ClassVar[MethodSpec]

    min_samples_leaf: int | float = 1
    max_bins: int | None = None
    random_state: Any = None
    min_samples_split: int | float = 2
    min_weight_fraction_leaf: float = 0.0
    min_impurity_decrease: float = 0.0
    max_leaf_nodes: int | None = None
    ccp_alpha: float = 0.0

    def fit(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        *,
        groups: Any = None,
        time_ordered: bool = False,
    ) -> Self:
        """Fit the model, and return the estimator.

        Args:
            X: An array, a sparse matrix, a list of rows or a data frame, shape
                (n_rows, n_features). It may hold missing values and text.
            y: Class labels or numbers, shape (n_rows,).
            sample_weight: Non-negative weights, shape (n_rows,).
            groups: A label for each row, shape (n_rows,). Bootstrap samples and early stopping's
                validation split take each group whole.
            time_ordered: Whether early stopping validates on the last rows, not random ones.

        Raises:
            InputError: If a parameter or the data is invalid. An earlier fit is kept.
        """
        parameters = self.get_params(deep=False)
        tree_parameters = self._validate_parameters()
        previous = self._get_history() if parameters.get("warm_start") and self._is_fitted else None
        if previous:
            X, y = self._apply_table_schema(X), self._apply_table_schema(y)
        problem, schema, classes = self._encode_training_data(
            X, y, sample_weight, groups, time_ordered, bool(previous)
        )
        recipe = self._create_recipe(tree_parameters, X, problem, schema, classes)
        oob_score = parameters.get("oob_score", False)
        if previous:
            previous.check_can_continue(recipe, len(problem.y), bool(oob_score))
        fit = Fit(problem, recipe, False, previous.checkpoint if previous else None)
        distribute_rounds(fit, parameters.get("n_jobs", 1))
        attributes = run_fit(fit, previous, tree_parameters, oob_score, classes)
        attributes |= self._describe_input(X, y, schema, problem.X, classes, bool(previous))
        for stale_name in [name for name in vars(self) if name.endswith("_")]:
            del vars(self)[stale_name]
        vars(self).update(attributes)
        return self

    def predict(self, X: Any) -> Array:
        """Return a label or a value for each row of X, shape (n_rows,)."""
        return self._decode_outputs(self._predict_outputs(X))

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Yield what `predict` would return after each round."""
        return map(self._decode_outputs, self._iterate_staged_outputs(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return a classifier's accuracy or a regressor's R². The arguments are as in `fit`."""
        return self._score_predictions(self.predict(X), y, sample_weight)

    def staged_score(self, X: Any, y: Any, sample_weight: Any = None) -> Iterator[float]:
        """Yield what `score` would return after each round."""
        stages = self.staged_predict(X)
        return (self._score_predictions(stage, y, sample_weight) for stage in stages)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the impurity decrease, shape (n_features,)."""
        self._check_fitted(AttributeError)
        if self._list_external_learners():
            raise AttributeError("feature_importances_ requires a tree as the estimator.")
        return compute_importances(self.model_, len(self.schema_.categories))

    @property
    def _is_classifier(self) -> bool:
        return self._estimator_type == "classifier"

    @property
    def _is_fitted(self) -> bool:
        return hasattr(self, "model_")

    def _list_external_learners(self) -> list[ExternalLearner]:
        learners = (member.learners[0] for member in self.model_.members)
        return [learner for learner in learners if isinstance(learner, ExternalLearner)]

    def _validate_parameters(self) -> dict[str, Any]:
        """Check the estimator's parameters and those of its trees, and return the latter."""
        validate_parameters(self.get_params(deep=False), self._spec, self._is_classifier)
        return get_tree_parameters(self)

    def _encode_training_data(
        self,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        groups: Any = None,
        time_ordered: bool = False,
        is_warm_start: bool = False,
    ) -> tuple[Problem, Schema, Array]:
        """The engine's problem, the columns of X, and the classes if there are any."""
        matrix = InputMatrix(X)
        schema = self.schema_ if is_warm_start else Schema.infer_from_matrix(matrix)
        rows = schema.encode_matrix(matrix, type(self).__name__)
        target, classes = self._encode_target(convert_target(y, len(rows)), is_warm_start)
        weights = _convert_weights(sample_weight, len(rows))
        problem = Problem(
            rows, target, len(classes), weights, schema.categorical_mask, groups, time_ordered
        )
        return problem, schema, classes

    def _create_recipe(
        self,
        tree_parameters: dict[str, Any],
        X: Any,
        problem: Problem,
        schema: Schema,
        classes: Array,
    ) -> Recipe:
        parameters = self.get_params(deep=False)
        recipe = create_recipe(
            parameters, tree_parameters, self._spec, problem.X.shape, classes.tolist()
        )
        if (base := parameters.get("estimator")) is None or is_tree(base):
            return recipe
        is_averaged = self._spec.averages_trees
        factory = create_learner_factory(base, X, classes, any(schema.categories), is_averaged)
        return replace(recipe, fit_learner=factory)

    def _describe_input(
        self, X: Any, y: Any, schema: Schema, rows: Floats, classes: Array, is_warm_start: bool
    ) -> dict[str, Any]:
        """The fitted attributes that depend only on the training data's columns."""
        has_missing_values = np.isnan(rows).any(axis=0)
        attributes: dict[str, Any] = {
            "schema_": schema,
            "n_features_in_": rows.shape[1],
            "n_outputs_": 1,
        }
        if self._is_classifier:
            attributes |= {"classes_": classes, "n_classes_": len(classes)}
        if is_warm_start:
            has_missing_values |= np.asarray(self._features_with_missing_values)
            if "table_schema_" in vars(self):
                attributes["table_schema_"] = vars(self)["table_schema_"]
        elif hasattr(X, "build_schema"):  # an array from Table.xy
            attributes["table_schema_"] = X.build_schema(y)
        if schema.names and all(isinstance(name, str) for name in schema.names):
            attributes["feature_names_in_"] = np.array(schema.names, dtype=object)
        return attributes | {"_features_with_missing_values": has_missing_values}

    def _get_history(self, error: type[Exception] = InputError) -> FitHistory:
        self._check_fitted(error)
        if self._history is None:
            raise error(
                "This model has no record of its random draws: it is from a model file, or was "
                "pickled by an earlier release. Fit it again, with warm_start=False."
            )
        return self._history

    def _check_fitted(self, default_error: type[Exception] = InputError) -> None:
        """A property passes AttributeError, so that `hasattr` returns False."""
        if not self._is_fitted:
            message = f"This {type(self).__name__} is not fitted yet. Call fit first."
            raise get_sklearn_class("NotFittedError", default_error)(message)

    def _encode_features(self, X: Any) -> Floats:
        self._check_fitted()
        return self.schema_.encode_matrix(
            InputMatrix(self._apply_table_schema(X)), type(self).__name__
        )

    def _apply_table_schema(self, values: Any) -> Any:
        """Read a Table, or an array from its `x` or `xy`, as the training table was read."""
        table_schema = getattr(self, "table_schema_", None)
        if table_schema is None or not hasattr(values, "convert_to_schema"):
            return values
        return values.convert_to_schema(table_schema)

    def _predict_outputs(self, X: Any) -> Floats:
        rows = self._encode_features(X)
        return self.model_.predict(rows)

    def _iterate_staged_outputs(self, X: Any) -> Iterator[Floats]:
        rows = self._encode_features(X)
        scorer = Scorer(self.model_, rows)
        for batch in self.model_.get_batch_slices(len(rows)):
            yield from scorer.add_members(self.model_.members[batch])

    def _score_predictions(self, predictions: Array, y: Any, sample_weight: Any) -> float:
        target = convert_target(self._apply_table_schema(y), len(predictions))
        weights = _convert_weights(sample_weight, len(target))
        if self._is_classifier:
            return float(np.average(predictions == target, weights=weights))
        return float(
            compute_r2_score(predictions[:, None], convert_to_floats(target, "y"), weights)
        )

    def _encode_target(self, y: Array, is_warm_start: bool) -> tuple[Array, Array]:
        """The engine's targets, and the classes if there are any."""
        raise NotImplementedError

    def _decode_outputs(self, outputs: Floats) -> Array:
        raise NotImplementedError


class _FittedClassifier:
    classes_: Array


@dataclass(eq=False, repr=False, kw_only=True)
class Classifier(Estimator, _FittedClassifier):
    _estimator_type = "classifier"
    class_weight: dict[Any, float] | str | None = None

    def predict_proba(self, X: Any) -> Floats:
        """Return probabilities of shape (n_rows, n_classes), in the order of `classes_`."""
        return self._predict_outputs(X)

    def predict_log_proba(self, X: Any) -> Floats:
        """Return the logarithm of `predict_proba`, with -inf for a probability of 0."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        """Yield what `predict_proba` would return after each round."""
        return self._iterate_staged_outputs(X)

    def _encode_target(self, y: Array, is_warm_start: bool) -> tuple[Array, Array]:
        try:
            classes, indices = np.unique(y, return_inverse=True)
        except TypeError:
            raise InputError("y mixes numbers and text. Give the classes one type.") from None
        if any(isinstance(label, float) and label % 1 for label in classes.tolist()):
            raise InputError("Unknown label type: y is continuous. Use a regressor.")
        if classes.dtype == object and not isinstance(classes[0], str | bytes):
            classes = np.array(classes.tolist())  # scikit-learn's metrics refuse numbers as objects
        if not is_warm_start:
            return indices, classes
        known = self.classes_.tolist()
        if unknown := [label for label in classes.tolist() if label not in known]:
            raise InputError(f"With warm_start=True, y cannot add the class {unknown[0]!r}.")
        return np.array([known.index(label) for label in classes.tolist()])[indices], self.classes_

    def _decode_outputs(self, outputs: Floats) -> Array:
        return self.classes_.take(predict_classes(outputs))


class Regressor(Estimator):
    _estimator_type = "regressor"

    def _encode_target(self, y: Array, is_warm_start: bool) -> tuple[Array, Array]:
        return convert_to_floats(y, "A regressor's y"), np.empty(0)

    def _decode_outputs(self, outputs: Floats) -> Array:
        return outputs[:, 0]


def _convert_weights(sample_weight: Any, row_count: int) -> Floats | None:
    if sample_weight is None:
        return None
    weights = convert_to_floats(sample_weight, "sample_weight")
    if weights.shape not in ((), (row_count,)):
        raise InputError(f"X has {row_count} rows but sample_weight has shape {weights.shape}.")
    return weights if weights.ndim else np.full(row_count, weights)
