"""The settings that the fit loops read."""

from dataclasses import dataclass
from typing import Literal

from boosting_lab.ensembles.rounds import LearnerFactory

# A weight for each class index, or a rule that gives every class the same total weight.
ClassWeight = tuple[float, ...] | Literal["balanced", "balanced_subsample"] | None


@dataclass(frozen=True)
class Hyperparameters:
    """The fields of a `Recipe`. A method ignores those that do not apply to it.

    Attributes:
        method: A name in `METHODS`.
        n_rounds: The number of rounds of an ensemble.
        max_depth: The depth limit of each tree, or None for no limit.
        min_samples_leaf: The fewest distinct training rows in a leaf.
        criterion: The impurity measure for classification.
        max_features: The features drawn at each split of a forest, or None for all.
        max_bins: The bins of each numeric feature, or None to try every threshold.
        learning_rate: The factor on each boosting step or vote.
        subsample: The fraction of rows that each gradient boosting round sees.
        loss: A name in `LOSSES`. Classification takes a regression loss to mean log loss.
        newton: Whether gradient boosting optimises each leaf, or keeps its mean residual.
        second_order: Whether gradient boosting uses XGBoost's gain and leaf values.
        reg_lambda: The L2 penalty on leaf values, with `second_order`.
        gamma: The minimum gain of a split, with `second_order`.
        resample: Whether AdaBoost fits to rows drawn by weight, in place of weighted rows.
        weak_learner: What AdaBoost fits in each round.
        target_accuracy: The training accuracy at which AdaBoost stops, or None.
        r2_loss: The row loss of AdaBoost.R2.
        validation_fraction: The fraction of rows held out for early stopping; 0 turns it off.
        patience: The rounds without a better validation score before boosting stops.
        seed: The seed of every random draw.
        quantile: The quantile that the quantile loss predicts, and at which Huber's loss clips.
        min_samples_split: The fewest distinct training rows in a node that is split.
        min_weight_fraction_leaf: The smallest fraction of its tree's weight in a leaf.
        min_impurity_decrease: The smallest gain of a split, divided by its tree's weight.
        max_leaf_nodes: The most leaves in a tree, which then grows best first, or None.
        ccp_alpha: The cost of a leaf in cost-complexity pruning.
        class_weight: A factor on each class's sample weights. "balanced_subsample" balances each
            bootstrap sample.
        tree_class_weight: The same, but applied only within each tree, and not to the draw of its
            sample or to AdaBoost's error.
        max_samples: The rows drawn for each averaged tree: an int is a count and a float a
            fraction, which a bootstrap takes of the total sample weight. None is all.
        max_tree_features: The features drawn for each tree in bagging, or None for all.
        bootstrap_features: Whether those features are drawn with replacement.
        bootstrap: Whether averaged trees draw their rows with replacement.
        samples_features: Whether `max_features` applies.
        random_thresholds: Whether a split tries one random threshold for each feature.
            For these last three, None is the method's own setting.
        fit_learner: What bagging and AdaBoost fit in place of a tree, or None.
        pruned_paths: The nodes of a single tree that become leaves, after pruning by `ccp_alpha`.
    """

    method: str = "gradient"
    n_rounds: int = 100
    max_depth: int | None = 3
    min_samples_leaf: int = 1
    criterion: Literal["gini", "entropy"] = "gini"
    max_features: int | None = None
    max_bins: int | None = None
    learning_rate: float = 0.1
    subsample: float = 1.0
    loss: str = "squared"
    newton: bool = True
    second_order: bool = False
    reg_lambda: float = 1.0
    gamma: float = 0.0
    resample: bool = False
    weak_learner: Literal["tree", "logistic", "forest"] = "tree"
    target_accuracy: float | None = None
    r2_loss: Literal["linear", "square", "exponential"] = "linear"
    validation_fraction: float = 0.0
    patience: int = 10
    seed: int = 0
    quantile: float = 0.9
    min_samples_split: int = 2
    min_weight_fraction_leaf: float = 0.0
    min_impurity_decrease: float = 0.0
    max_leaf_nodes: int | None = None
    ccp_alpha: float = 0.0
    class_weight: ClassWeight = None
    tree_class_weight: ClassWeight = None
    max_samples: int | float | None = None
    max_tree_features: int | None = None
    bootstrap_features: bool = False
    bootstrap: bool | None = None
    samples_features: bool | None = None
    random_thresholds: bool | None = None
    fit_learner: LearnerFactory | None = None
    pruned_paths: tuple[str, ...] = ()
