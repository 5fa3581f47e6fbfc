"""The method registry. Settings, estimators, generated code and the page all read it."""

from boosting_lab.ensembles.methods.adaboost import ADABOOST
from boosting_lab.ensembles.methods.bagging import BAGGING, RANDOM_FOREST
from boosting_lab.ensembles.methods.extra_trees import EXTRA_TREES
from boosting_lab.ensembles.methods.gradient import GRADIENT_BOOSTING
from boosting_lab.ensembles.methods.single_tree import SINGLE_TREE
from boosting_lab.ensembles.methods.spec import MethodSpec

__all__ = ["METHODS", "MethodSpec"]

# In the order that the page lists them.
METHODS = {
    spec.name: spec
    for spec in (SINGLE_TREE, BAGGING, RANDOM_FOREST, EXTRA_TREES, ADABOOST, GRADIENT_BOOSTING)
}
