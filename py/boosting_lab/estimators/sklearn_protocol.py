"""The protocols that scikit-learn's tools expect, implemented without depending on it."""

import importlib
import sys
from copy import deepcopy
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

from boosting_lab.errors import InputError

NESTED_PREFIX = "estimator__"
_UNCHANGED = "$UNCHANGED$"  # sklearn.utils.metadata_routing.UNCHANGED


def get_sklearn_class(name: str, default: type[Any]) -> Any:
    """scikit-learn's exception or warning class if it is imported, so that its tools catch it."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, default)


def _is_estimator(value: Any) -> bool:
    return hasattr(value, "__sklearn_clone__") and not isinstance(value, type)


@dataclass(eq=False, repr=False)
class SklearnProtocol:
    """An estimator whose dataclass fields are its parameters."""

    # scikit-learn before 1.6 reads this and `_more_tags`; later releases call `__sklearn_tags__`.
    _estimator_type: ClassVar[str]

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters by name. With `deep`, those of `estimator` are included."""
        parameters = {field.name: getattr(self, field.name) for field in fields(self)}
        tree: Any = parameters.get("estimator")
        if deep and _is_estimator(tree):
            parameters |= {NESTED_PREFIX + name: v for name, v in tree.get_params().items()}
        return parameters

    def set_params(self, **parameters: Any) -> Self:
        """Set parameters by name and return the estimator. `fit` validates their values."""
        tree: Any = parameters.get("estimator", getattr(self, "estimator", None))
        nested = {
            name.removeprefix(NESTED_PREFIX): parameters.pop(name)
            for name in list(parameters)
            if name.startswith(NESTED_PREFIX) and _is_estimator(tree)
        }
        if unknown := sorted(parameters.keys() - self.get_params(deep=False).keys()):
            raise InputError(f"{type(self).__name__} has no parameter {unknown[0]!r}.")
        if nested:
            tree.set_params(**nested)
        vars(self).update(parameters)
        return self

    def set_fit_request(self, *, sample_weight: bool | str | None = _UNCHANGED) -> Self:
        """Set whether scikit-learn's metadata routing passes `sample_weight` to `fit`."""
        return self._set_request("fit", sample_weight)

    def set_score_request(self, *, sample_weight: bool | str | None = _UNCHANGED) -> Self:
        """Set whether scikit-learn's metadata routing passes `sample_weight` to `score`."""
        return self._set_request("score", sample_weight)

    def get_metadata_routing(self) -> Any:
        """Return the `MetadataRequest` that scikit-learn's meta-estimators route by."""
        routing = importlib.import_module("sklearn.utils.metadata_routing")
        request = routing.MetadataRequest(owner=type(self).__name__)
        for method in ("fit", "score"):
            alias = self._get_requests().get(method)
            getattr(request, method).add_request(param="sample_weight", alias=alias)
        return request

    def __repr__(self) -> str:
        changed = [
            f"{field.name}={getattr(self, field.name)!r}"
            for field in fields(self)
            if repr(getattr(self, field.name)) != repr(field.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_clone__(self) -> Self:
        clone = type(self)(
            **{
                name: value.__sklearn_clone__() if _is_estimator(value) else deepcopy(value)
                for name, value in self.get_params(deep=False).items()
            }
        )
        for method, alias in self._get_requests().items():
            clone._set_request(method, alias)
        return clone

    def __sklearn_tags__(self) -> Any:
        utils = importlib.import_module("sklearn.utils")
        is_classifier = self._estimator_type == "classifier"
        return utils.Tags(
            estimator_type=self._estimator_type,
            target_tags=utils.TargetTags(required=True),
            classifier_tags=utils.ClassifierTags() if is_classifier else None,
            regressor_tags=None if is_classifier else utils.RegressorTags(),
            input_tags=utils.InputTags(allow_nan=True, sparse=True),
        )

    def _more_tags(self) -> dict[str, bool]:
        return {"allow_nan": True, "requires_y": True}

    @property
    def _metadata_request(self) -> Any:
        """scikit-learn 1.5's default scorer reads this, and not `get_metadata_routing`."""
        return self.get_metadata_routing()

    def _get_requests(self) -> dict[str, bool | str | None]:
        return vars(self).get("_sample_weight_requests", {})  # type: ignore[no-any-return]

    def _set_request(self, method: str, alias: bool | str | None) -> Self:
        if alias != _UNCHANGED:
            self._sample_weight_requests = self._get_requests() | {method: alias}
        return self
