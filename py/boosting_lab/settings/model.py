"""Settings that choose the method and tune it."""

from collections.abc import Callable, Iterator

from boosting_lab.ensembles import LOSSES, METHODS, Loss, MethodSpec, Recipe
from boosting_lab.settings.data import CLASSIFICATION, REGRESSION
from boosting_lab.settings.schema import Condition, Option, Range, Setting


def select_methods(predicate: Callable[[MethodSpec], bool]) -> Condition:
    return {"method": tuple(name for name, spec in METHODS.items() if predicate(spec))}


def select_losses(predicate: Callable[[type[Loss]], bool]) -> Condition:
    return {"loss": tuple(name for name, loss in LOSSES.items() if predicate(loss))}


def _list_default_depths() -> Iterator[tuple[Condition, int]]:
    for name, spec in METHODS.items():
        if spec.default_regression_depth:
            yield {"method": (name,), **REGRESSION}, spec.default_regression_depth
        yield {"method": (name,)}, spec.default_depth


ENSEMBLE = select_methods(lambda spec: spec.is_ensemble)
BOOSTING = select_methods(lambda spec: spec.is_boosting)
ADABOOST = select_methods(lambda spec: spec.reweights_rows)
GRADIENT = select_methods(lambda spec: spec.fits_residuals)
GROWS_TREES: Condition = {"learner": ("tree", "forest")}
# XGBoost's gain is not a decrease in impurity, and gamma is its limit.
REDUCES_IMPURITY: Condition = {**GROWS_TREES, "xgboost": (False,)}

SETTINGS = (
    Setting(
        "method",
        "gradient",
        "Method",
        "How the trees are grown and combined.",
        "source",
        options=tuple(Option(name, spec.label, spec.description) for name, spec in METHODS.items()),
    ),
    Setting(
        "learner",
        "tree",
        "Weak learner",
        "The model that each round fits.",
        "more",
        options=(
            Option("tree", "Stump or tree"),
            Option("logistic", "Logistic regression", when=CLASSIFICATION),
            Option("forest", "Small forest"),
        ),
        when=ADABOOST,
    ),
    Setting(
        "trees",
        100,
        "Trees",
        "How many rounds to run.",
        "method",
        Range(1, 5000, log=True),
        when=ENSEMBLE,
    ),
    Setting(
        "depth",
        3,
        "Depth",
        "Splits on a tree's longest path. 1 is a stump.",
        "method",
        Range(1, 20),
        when=GROWS_TREES,
        special_defaults=tuple(_list_default_depths()),
    ),
    Setting(
        "rate",
        0.1,
        "Learning rate",
        "How much of each tree's step or vote is kept.",
        "method",
        Range(0.001, 3, step=0.001, log=True),
        when=BOOSTING,
        special_defaults=tuple(
            ({"method": (name,)}, spec.default_learning_rate)
            for name, spec in METHODS.items()
            if spec.default_learning_rate
        ),
    ),
    Setting(
        "features",
        0,
        "Features per split",
        "Of d features, auto is √d, or d/3 for regression.",
        "method",
        Range(0, 500, zero="auto"),
        when=select_methods(lambda spec: spec.samples_features),
    ),
    Setting(
        "loss",
        "squared",
        "Loss",
        "The function that boosting minimises.",
        "method",
        options=tuple(
            Option(
                name,
                loss.label,
                loss.description,
                CLASSIFICATION if loss.for_classification else REGRESSION,
            )
            for name, loss in LOSSES.items()
        ),
        when=GRADIENT,
        special_defaults=((CLASSIFICATION, "log"),),
        ignores_unavailable_options=True,
    ),
    Setting(
        "quantile",
        Recipe.quantile,
        "Quantile",
        "The quantile to predict, or the one at which Huber loss clips errors.",
        "method",
        Range(0.01, 0.99, step=0.01),
        when={**GRADIENT, **select_losses(lambda loss: loss.uses_quantile)},
    ),
    Setting(
        "subsample",
        1.0,
        "Rows per tree",
        "The share of rows that each tree sees.",
        "more",
        Range(0.05, 1, step=0.05),
        when=GRADIENT,
    ),
    Setting(
        "maxsamples",
        1.0,
        "Bootstrap size",
        "The draws for each tree, as a share of the training rows.",
        "more",
        Range(0.05, 1, step=0.05),
        when=select_methods(lambda spec: spec.bootstraps),
    ),
    Setting(
        "leaf",
        1,
        "Leaf size",
        "The fewest points that a leaf may hold.",
        "more",
        Range(1, 500, log=True),
        when=GROWS_TREES,
    ),
    Setting(
        "minsplit",
        2,
        "Rows to split",
        "The fewest points that a node needs to be split.",
        "more",
        Range(2, 5000, log=True),
        when=GROWS_TREES,
    ),
    Setting(
        "maxleaves",
        0,
        "Leaf cap",
        "The most leaves in a tree. The largest gain is split first, and Depth still applies.",
        "more",
        Range(0, 256, zero="off"),
        when=GROWS_TREES,
    ),
    Setting(
        "classweight",
        "none",
        "Class weights",
        "Balanced gives every class the same total weight in training.",
        "more",
        options=(Option("none", "None"), Option("balanced", "Balanced")),
        when=CLASSIFICATION,
    ),
    Setting(
        "criterion",
        "gini",
        "Split score",
        "How a split's purity is measured.",
        "more",
        options=(Option("gini", "Gini"), Option("entropy", "Entropy")),
        when={
            **select_methods(lambda spec: not spec.fits_residuals),
            **CLASSIFICATION,
            **GROWS_TREES,
        },
    ),
    Setting(
        "resample",
        False,
        "Resample",
        "Draw a new data set from the weights instead of reweighting.",
        "more",
        when=ADABOOST,
    ),
    Setting(
        "goal",
        0.0,
        "Target accuracy",
        "Stop once training accuracy reaches this.",
        "more",
        Range(0, 1, step=0.01, zero="off"),
        when={**ADABOOST, **CLASSIFICATION},
    ),
    Setting(
        "xgboost",
        False,
        "XGBoost-style gain",
        "Choose splits by gradient and curvature, with penalties.",
        "more",
        when={**GRADIENT, **select_losses(lambda loss: not loss.formulas.line_search)},
    ),
    Setting(
        "lambda",
        1.0,
        "Lambda",
        "Shrinks each leaf towards zero.",
        "more",
        Range(0, 50, step=0.5),
        when={"xgboost": (True,)},
    ),
    Setting(
        "gamma",
        0.0,
        "Gamma",
        "The least gain that a split must bring.",
        "more",
        Range(0, 20, step=0.1),
        when={"xgboost": (True,)},
    ),
    Setting(
        "mingain",
        0.0,
        "Minimum gain",
        "The least that a split must lower impurity, times its node's share of the weight.",
        "more",
        Range(0, 0.1, step=0.0005, zero="off"),
        when=REDUCES_IMPURITY,
        unbounded=True,
    ),
    Setting(
        "alpha",
        0.0,
        "Pruning alpha",
        "The cost of a leaf. A branch is pruned unless it lowers impurity by more for each.",
        "more",
        Range(0, 0.1, step=0.0005, zero="off"),
        when=REDUCES_IMPURITY,
        unbounded=True,
    ),
    Setting(
        "newton",
        True,
        "Newton leaves",
        "Size each leaf's step to the loss, not just the mean gradient.",
        "more",
        when={**GRADIENT, "xgboost": (False,)},
    ),
    Setting(
        "stop",
        False,
        "Early stopping",
        "Hold some training rows out, and keep the round best on them.",
        "more",
        when=BOOSTING,
    ),
    Setting(
        "validation",
        0.2,
        "Validation share",
        "The share of training rows held out.",
        "more",
        Range(0.05, 0.5, step=0.05),
        when={"stop": (True,)},
    ),
    Setting(
        "patience",
        10,
        "Patience",
        "Rounds without improvement before stopping.",
        "more",
        Range(1, 100),
        when={"stop": (True,)},
    ),
    Setting(
        "bins",
        "auto",
        "Thresholds",
        "Auto tries every threshold, or 255 bins past 10,000 rows.",
        "more",
        options=(
            Option("auto", "Auto"),
            Option("exact", "Exact"),
            Option("255", "255 bins"),
            Option("16", "16 bins"),
        ),
        when={**select_methods(lambda spec: not spec.random_thresholds), **GROWS_TREES},
    ),
)
