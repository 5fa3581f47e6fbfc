"""Write each estimator's parameters into its docstring, for `help()`."""

import textwrap
from dataclasses import fields
from typing import TypeVar

from boosting_lab.estimators.base import Estimator
from boosting_lab.estimators.parameters import DESCRIPTIONS, get_constraints

EstimatorT = TypeVar("EstimatorT", bound=Estimator)


def document_parameters(cls: type[EstimatorT]) -> type[EstimatorT]:
    """Append every parameter's description, allowed values and default to the docstring."""
    constraints = get_constraints(cls._spec, cls._estimator_type == "classifier")
    defaults = {field.name: field.default for field in fields(cls)}
    entries = [
        f"{name}: {description} Takes {constraints[name].description}. "
        f"The default is {defaults[name]!r}."
        for name, description in DESCRIPTIONS.items()
        if name in defaults
    ]
    wrapper = textwrap.TextWrapper(88, initial_indent=" " * 4, subsequent_indent=" " * 8)
    cls.__doc__ = "\n".join([f"{cls.__doc__}\n\nArgs:", *map(wrapper.fill, entries)])
    return cls
