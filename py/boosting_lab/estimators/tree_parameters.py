"""The parameters of an ensemble's trees: its own, or those of its `estimator`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from boosting_lab.ensembles import METHODS
from boosting_lab.errors import InputError
from boosting_lab.estimators.parameters import validate_parameters

SINGLE_TREE = METHODS["tree"]
# An ensemble and a single tree both have these, with one meaning.
SHARED_PARAMETERS = (
    "criterion",
    "max_depth",
    "min_samples_leaf",
    "min_samples_split",
    "min_weight_fraction_leaf",
    "min_impurity_decrease",
    "max_leaf_nodes",
    "ccp_alpha",
    "max_bins",
)
TREE_PACKAGES = ("boosting_lab.estimators.", "sklearn.tree.")
ClassT = TypeVar("ClassT", bound=type)


def is_tree(estimator: Any) -> bool:
    """Whether the engine can grow it from its parameters. A subclass may have its own `fit`."""
    name, module = type(estimator).__name__, type(estimator).__module__
    return (
        module.startswith(TREE_PACKAGES)
        and name.startswith(("DecisionTree", "ExtraTree"))
        and not name.startswith("ExtraTrees")
    )


def get_tree_parameters(estimator: Any) -> dict[str, Any]:
    """The arguments of the `DecisionTree` estimator that grows like this estimator's trees."""
    own = estimator.get_params(deep=False)
    parameters = {name: own[name] for name in SHARED_PARAMETERS if name in own}
    if "estimator" not in own:
        splitter = own.get("splitter", "random" if estimator._spec.random_thresholds else "best")
        return parameters | {"max_features": own["max_features"], "splitter": splitter}
    if own["estimator"] is None:
        return parameters

    base = own["estimator"]
    has_tags = hasattr(base, "__sklearn_tags__") and not is_tree(base)  # from scikit-learn 1.6
    task = base.__sklearn_tags__().estimator_type if has_tags else type(base).__name__.lower()
    if task and task.endswith("regressor" if estimator._is_classifier else "classifier"):
        raise InputError(f"estimator must be a {estimator._estimator_type}; got {base!r}.")
    given = base.get_params() if is_tree(base) else dict(parameters)
    given.pop("random_state", None)  # the ensemble seeds each tree
    if given.pop("monotonic_cst", None) is not None:
        raise InputError("The estimator's monotonic_cst is not supported.")
    validate_parameters(given, SINGLE_TREE, estimator._is_classifier)
    for name in [*given.keys() & parameters.keys(), *own.keys() & {"weak_learner"}]:
        if own[name] != getattr(type(estimator), name):
            raise InputError(
                f"{name}={own[name]!r} conflicts with estimator={own['estimator']!r}, which "
                "has its own parameters. Pass only one of them."
            )
    return parameters | given


def accept_positional_estimator(cls: ClassT) -> ClassT:
    """Let `estimator` precede `n_estimators`, as in scikit-learn. `cls(200)` still means rounds."""
    initialize: Callable[..., None] = vars(cls)["__init__"]

    @wraps(initialize)
    def initialize_with_estimator(self: Any, *arguments: Any, **keywords: Any) -> None:
        if arguments and (arguments[0] is None or hasattr(arguments[0], "fit")):
            initialize(self, *arguments[1:], estimator=arguments[0], **keywords)
        else:
            initialize(self, *arguments, **keywords)

    cls.__init__ = initialize_with_estimator  # type: ignore[misc]
    return cls
