"""The figures of one round's learner by itself, for when the map shows it alone."""

from dataclasses import dataclass

from boosting_lab.data.dataset import Rows
from boosting_lab.ensembles import compute_error, predict_classes
from boosting_lab.ensembles.rounds import Learner
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.utils.arrays import Bools, Floats


@dataclass(frozen=True)
class MemberOutput:
    """A learner's output at one point. Fields that do not apply to the method are None."""

    predicted_class: int | None = None
    probability: float | None = None  # of `predicted_class`, if trees are averaged
    value: float | None = None  # a regression prediction
    alpha: float | None = None  # AdaBoost's vote weight
    step: float | None = None  # gradient boosting's leaf value
    shrunk_step: float | None = None  # `step` times the learning rate


def describe_member_output(context: RoundContext, x: Floats) -> MemberOutput:
    """The output of the round's learner for one row `x`, shape (n_features,)."""
    member = context.model.members[-1]
    if context.spec.fits_residuals:
        step = float(context.tree.predict(x[None])[0, 0])
        return MemberOutput(step=step, shrunk_step=member.vote * step)
    outputs = member.learners[0].predict(x[None])[0]
    alpha = member.vote if context.spec.reweights_rows else None
    if not context.dataset.classes:
        return MemberOutput(value=float(outputs[0]), alpha=alpha)
    probability = float(outputs.max()) if alpha is None else None
    return MemberOutput(int(predict_classes(outputs)), probability, alpha=alpha)


def compute_member_error(
    learner: Learner, rows: Rows, n_classes: int, mask: Bools | None = None
) -> float:
    """The unweighted error rate or MSE on the rows that `mask` selects. NaN if there are none."""
    return float(compute_error(learner.predict(rows.X), rows.y, n_classes, mask))
