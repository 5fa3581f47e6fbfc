"""Run a fit, and collect the attributes that only its rounds can give."""

from typing import Any

import numpy as np

from boosting_lab.ensembles import (
    AdaBoostRound,
    AveragingRound,
    Fit,
    GradientRound,
    OutOfBag,
    compute_error,
    compute_r2_score,
    get_votes,
    predict_classes,
)
from boosting_lab.estimators.history import FitHistory, Segment
from boosting_lab.estimators.loss_curves import LossCurves
from boosting_lab.utils.arrays import Array, Bools


def run_fit(
    fit: Fit,
    previous: FitHistory | None,
    tree_parameters: dict[str, Any],
    oob_score: Any,
    classes: Array,
) -> dict[str, Any]:
    """Finish the fit, and return the estimator's fitted attributes by name.

    Args:
        previous: The rounds that a warm start keeps.
        oob_score: False, True, or a function of y and its predictions.
    """
    spec, start = fit.recipe.spec, fit.checkpoint
    errors = []
    in_bag_masks = [d > 0 for d in previous.iterate_draws()] if previous and oob_score else []
    recorder = LossCurves(fit.data, previous.loss_curves if previous else None)
    for latest in fit:
        if isinstance(latest, GradientRound):
            recorder.add_round(latest)
        elif isinstance(latest, AdaBoostRound):
            errors.append(latest.error)
        elif isinstance(latest, AveragingRound) and oob_score:
            in_bag_masks.append(latest.draws > 0)
    model = fit.finish_rounds()
    model.freeze_members()
    curves = recorder.get_curves() if spec.fits_residuals else None
    segments = (
        *(previous.segments if previous else ()),
        Segment.from_fit(fit, tree_parameters, start),
    )
    assert fit.checkpoint
    attributes: dict[str, Any] = {
        "model_": model,
        "n_estimators_": len(model.members),
        "stop_reason_": fit.stop_reason,
        "_history": FitHistory(segments, fit.checkpoint, curves),
    }
    if curves is not None:
        attributes["train_score_"], oob_losses, decreases = curves[: len(model.members)].T.copy()
        if fit.recipe.subsample < 1:
            attributes["oob_scores_"], attributes["oob_score_"] = oob_losses, float(oob_losses[-1])
            attributes["oob_improvement_"] = decreases
    if spec.reweights_rows:
        attributes["estimator_weights_"] = get_votes(model.members)
        attributes["estimator_errors_"] = np.array(errors[: len(model.members)])
    if fit.validation_mask is not None:
        attributes["validation_loss_"] = np.array(fit.validation_losses)
    if oob_score:
        attributes |= _score_out_of_bag(fit, in_bag_masks, oob_score, classes)
    return attributes


def _score_out_of_bag(
    fit: Fit, in_bag_masks: list[Bools], metric: Any, classes: Array
) -> dict[str, Any]:
    problem, model = fit.problem, fit.model
    out_of_bag = OutOfBag(len(problem.y), problem.n_classes)
    for batch in model.get_batch_slices(len(problem.y)):
        contributions = model.compute_contributions(model.members[batch], problem.X)
        staged, has_prediction = out_of_bag.add_rounds(contributions, in_bag_masks[batch])
    weights = problem.weights * has_prediction[-1]
    outputs = np.where(has_prediction[-1][:, None], staged[-1], np.nan)
    if callable(metric):
        y, predictions = problem.y, staged[-1, :, 0]
        if problem.n_classes:
            y, predictions = classes[y], classes[predict_classes(staged[-1])]
        score = metric(y[weights > 0], predictions[weights > 0])
    elif problem.n_classes:
        score = 1 - float(compute_error(staged[-1], problem.y, problem.n_classes, weights))
    else:
        score = float(compute_r2_score(staged[-1], problem.y, weights))
    if problem.n_classes:
        return {"oob_score_": score, "oob_decision_function_": outputs}
    return {"oob_score_": score, "oob_prediction_": outputs[:, 0]}
