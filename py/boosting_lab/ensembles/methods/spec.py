"""What the rest of the lab knows about a method."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from boosting_lab.ensembles.model import Aggregation, Ensemble
from boosting_lab.ensembles.rounds import Round
from boosting_lab.ensembles.training import TrainingData
from boosting_lab.utils.arrays import sum_by_group

FitLoop = Callable[[TrainingData], Iterator[Round]]


def create_constant_model(data: TrainingData, aggregation: Aggregation = "mean") -> Ensemble:
    """An ensemble with no members, which predicts the class priors or the mean target."""
    shares = data.weights / data.weights.sum()
    if data.n_classes:
        return Ensemble(data.n_classes, aggregation, sum_by_group(data.y, shares, data.n_classes))
    return Ensemble(0, aggregation, (shares * data.y).sum(keepdims=True))


@dataclass(frozen=True, kw_only=True)
class MethodSpec:
    """One method. Code elsewhere tests its capability flags, never its name."""

    name: str  # in a Recipe, a link and `--method`
    label: str  # short enough for a button
    title: str
    description: str
    estimator_name: str  # followed by Classifier or Regressor, here and in scikit-learn

    fit_loop: FitLoop
    regression_fit_loop: FitLoop | None = None  # if it differs
    create_model: Callable[[TrainingData], Ensemble] = create_constant_model

    averages_trees: bool = False  # its trees are independent, and have equal votes
    bootstraps: bool = False  # each tree sees a bootstrap sample, so some rows are out of bag
    samples_features: bool = False  # each split chooses among `max_features` random features
    random_thresholds: bool = False  # a split tries one random threshold for each feature
    reweights_rows: bool = False  # each round changes the sample weights, and has its own vote
    fits_residuals: bool = False  # each tree is fitted to the negative gradient of a loss

    # The page's defaults. The estimators have scikit-learn's.
    default_depth: int
    default_regression_depth: int | None = None  # if it differs
    default_learning_rate: float | None = None

    @property
    def is_boosting(self) -> bool:
        return self.reweights_rows or self.fits_residuals

    @property
    def is_ensemble(self) -> bool:
        return self.averages_trees or self.is_boosting

    @property
    def can_continue(self) -> bool:
        """Whether a later fit can add rounds to its model."""
        return self.averages_trees or self.fits_residuals

    def get_fit_loop(self, classify: bool) -> FitLoop:
        """The function that holds the method's textbook loop."""
        return self.fit_loop if classify else self.regression_fit_loop or self.fit_loop
