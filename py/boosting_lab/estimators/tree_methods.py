"""The methods that only a single tree has."""

from typing import Any

from boosting_lab.ensembles import list_trees
from boosting_lab.estimators.base import Estimator
from boosting_lab.estimators.conversion import count_features
from boosting_lab.estimators.fitted_tree import FittedTree
from boosting_lab.trees import compute_pruning_path
from boosting_lab.utils.arrays import Floats, Ints

NOTEBOOK_DEPTH = 4  # deeper levels would shrink the text until it is unreadable


class PruningResult(dict[str, Floats]):
    """`ccp_alphas` and `impurities`, as keys and as attributes, so that pandas reads it too."""

    @property
    def ccp_alphas(self) -> Floats:
        return self["ccp_alphas"]

    @property
    def impurities(self) -> Floats:
        return self["impurities"]


class TreeMethods(Estimator):
    @property
    def tree_(self) -> FittedTree:
        """The node arrays."""
        self._check_fitted(AttributeError)
        return FittedTree.from_tree(list_trees(self.model_.members[0])[0])

    @property
    def max_features_(self) -> int:
        """The number of features that `max_features` stands for."""
        self._check_fitted(AttributeError)
        feature_count = len(self.schema_.categories)
        return count_features(self.get_params()["max_features"], feature_count) or feature_count

    def get_depth(self) -> int:
        """Return the depth of the deepest leaf. The root's is 0."""
        self._check_fitted()
        return self.tree_.max_depth

    def get_n_leaves(self) -> int:
        """Return the number of leaves."""
        self._check_fitted()
        return self.tree_.n_leaves

    def apply(self, X: Any) -> Ints:
        """Return the index in `tree_` of each row's leaf, shape (n_rows,)."""
        rows = self._encode_features(X)
        return self.tree_.apply(rows)

    def decision_path(self, X: Any) -> Any:
        """Return a scipy CSR matrix of shape (n_rows, n_nodes), with 1 where a row passes."""
        rows = self._encode_features(X)
        return self.tree_.decision_path(rows)

    def cost_complexity_pruning_path(
        self, X: Any, y: Any, sample_weight: Any = None
    ) -> PruningResult:
        """Fit an unpruned copy, and return each alpha at which pruning changes it.

        The arguments are as in `fit`. `impurities` has the leaves' total impurity at each alpha.
        """
        unpruned = self.__sklearn_clone__().set_params(ccp_alpha=0.0).fit(X, y, sample_weight)
        path = compute_pruning_path(unpruned.tree_)
        return PruningResult(ccp_alphas=path.ccp_alphas, impurities=path.impurities)

    def _repr_svg_(self) -> str | None:
        """Jupyter draws this. Without it, as before `fit`, it shows the repr."""
        # Imported here because the page loads the XML modules only with the table reader.
        from boosting_lab.estimators.tree_export.svg import export_svg

        return export_svg(self, max_depth=NOTEBOOK_DEPTH) if self._is_fitted else None
