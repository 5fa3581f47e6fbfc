"""Gradient boosting: each tree is a step of gradient descent on the loss."""

from collections.abc import Iterator

from boosting_lab.ensembles.boosting_step import BoostingStep
from boosting_lab.ensembles.methods.spec import MethodSpec
from boosting_lab.ensembles.model import Ensemble
from boosting_lab.ensembles.rounds import GradientRound, Member
from boosting_lab.ensembles.training import TrainingData


def gradient_boosting(data: TrainingData) -> Iterator[GradientRound]:
    """Friedman's gradient boosting. With K > 2 classes, each round grows K trees."""
    loss = data.loss
    learning_rate = data.params.learning_rate

    # Start every row from the best constant, or from the model that is being continued.
    score = data.compute_initial_scores()

    for _ in range(data.params.n_rounds):
        # A residual is the negative gradient: the direction in which a row's score should move.
        residuals, hessians = loss.compute_derivatives(score)

        # Fit a tree to the residuals, of all the rows or of a random fraction of them.
        in_bag, weights = data.sampler.draw_subsample(data.params.subsample)
        step = BoostingStep(data, residuals, hessians, weights)

        # Give each leaf the value that lowers the loss of its rows the most.
        if data.params.newton:
            step.optimise_leaves(loss, score)
        halved = step.halve_overshoots(loss, score, learning_rate)

        # Take only a fraction of that step.
        new_score = score + learning_rate * step.get_row_values()

        member = Member(tuple(step.trees), learning_rate, halved)
        yield GradientRound(member, step.targets, score, new_score, residuals, hessians, in_bag)
        score = new_score


def create_gradient_model(data: TrainingData) -> Ensemble:
    loss = data.loss
    return Ensemble(
        data.n_classes,
        "sum",
        loss.compute_initial_score(),
        log_link=loss.log_link,
        decision_scale=loss.decision_scale,
    )


GRADIENT_BOOSTING = MethodSpec(
    name="gradient",
    label="Gradient",
    title="Gradient boosting",
    description="Each tree fits what is still unexplained.",
    estimator_name="GradientBoosting",
    fit_loop=gradient_boosting,
    create_model=create_gradient_model,
    fits_residuals=True,
    default_depth=3,
    default_learning_rate=0.1,
)
