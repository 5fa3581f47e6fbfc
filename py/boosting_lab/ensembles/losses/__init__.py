"""The losses of gradient boosting. A class decorated with `register_loss` is offered everywhere."""

from boosting_lab.ensembles.losses import classification, regression
from boosting_lab.ensembles.losses.protocol import LOSSES, Loss, LossFormulas

__all__ = ["LOSSES", "Loss", "LossFormulas", "classification", "get_loss_class", "regression"]


def get_loss_class(name: str, classify: bool) -> type[Loss]:
    """The loss of this name, or the task's default loss if that one is for the other task."""
    if LOSSES[name].for_classification == classify:
        return LOSSES[name]
    return classification.LogLoss if classify else regression.SquaredLoss
