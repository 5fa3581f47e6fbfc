"""Bagging, forests, AdaBoost and gradient boosting, each as a generator of rounds."""

from boosting_lab.ensembles.fit import Checkpoint, Fit
from boosting_lab.ensembles.importances import compute_importances
from boosting_lab.ensembles.links import predict_classes, sigmoid, softmax
from boosting_lab.ensembles.logistic import Logistic
from boosting_lab.ensembles.losses import LOSSES, Loss, get_loss_class
from boosting_lab.ensembles.margins import compute_margins, convert_to_margins
from boosting_lab.ensembles.methods import METHODS, MethodSpec
from boosting_lab.ensembles.metrics import (
    METRICS,
    compute_error,
    compute_loss,
    compute_r2_score,
    compute_row_errors,
    compute_row_losses,
)
from boosting_lab.ensembles.model import Ensemble
from boosting_lab.ensembles.problem import Problem
from boosting_lab.ensembles.recipe import Recipe
from boosting_lab.ensembles.rounds import (
    AdaBoostRound,
    AveragingRound,
    GradientRound,
    Learner,
    Member,
    Round,
    get_votes,
)
from boosting_lab.ensembles.scorer import OutOfBag, Scorer
from boosting_lab.ensembles.weak_learners import SmallForest, list_trees

__all__ = [
    "LOSSES",
    "METHODS",
    "METRICS",
    "AdaBoostRound",
    "AveragingRound",
    "Checkpoint",
    "Ensemble",
    "Fit",
    "GradientRound",
    "Learner",
    "Logistic",
    "Loss",
    "Member",
    "MethodSpec",
    "OutOfBag",
    "Problem",
    "Recipe",
    "Round",
    "Scorer",
    "SmallForest",
    "compute_error",
    "compute_importances",
    "compute_loss",
    "compute_margins",
    "compute_r2_score",
    "compute_row_errors",
    "compute_row_losses",
    "convert_to_margins",
    "get_loss_class",
    "get_votes",
    "list_trees",
    "predict_classes",
    "sigmoid",
    "softmax",
]
