"""Explains one AdaBoost round: the weak learner, its error, its alpha and the new weights."""

from collections.abc import Sequence

import numpy as np

from boosting_lab.ensembles import AdaBoostRound, predict_classes
from boosting_lab.ensembles.methods.adaboost import ERROR_TOLERANCE, MIN_SAMPLE_WEIGHT
from boosting_lab.inspection.rounds.formulas import (
    Equation,
    build_equation,
    build_expanded_equation,
    format_sum,
)
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.splits import FeatureGains, NodeSplitSearch
from boosting_lab.inspection.rounds.steps import ExplanationStep, LedgerField, format_number
from boosting_lab.utils.arrays import Array, Floats, Ints
from boosting_lab.utils.formatting import format_count

R2_LOSSES = {
    "linear": "abs(y - h) / D",
    "square": "(abs(y - h) / D)**2",
    "exponential": "1 - exp(-(abs(y - h) / D))",
}


def select_example_row(context: RoundContext) -> int:
    """The index of the training row with the largest weighted loss."""
    record = _get_round(context)
    return int(
        context.training_indices[
            (record.weights * record.losses)[context.training_indices].argmax()
        ]
    )


def list_fields(context: RoundContext) -> list[LedgerField]:
    record, is_classifier = _get_round(context), bool(context.dataset.classes)
    prediction_field = LedgerField(
        "says",
        "Prediction",
        lambda r: predict_learner(context, r),
        "class" if is_classifier else "number",
    )
    if is_classifier:
        loss = LedgerField("loss", "Result", record.losses.take, "text", ("right", "wrong"))
    else:
        loss = LedgerField("loss", "Loss", record.losses.take)
    return [
        prediction_field,
        loss,
        LedgerField("old", "Old weight", record.weights.take),
        LedgerField("updated", "Updated", compute_unnormalized_weights(context).take),
        LedgerField("new", "Normalised", record.new_weights.take),
    ]


def build_steps(
    context: RoundContext, row: int, stumps: list[FeatureGains]
) -> list[ExplanationStep]:
    drawn = [] if _get_round(context).draws is None else [_explain_sampling(context, row)]
    return [
        *drawn,
        _explain_learner_fit(context, stumps),
        _explain_error(context, row),
        *_explain_alpha_and_weights(context, row),
    ]


def predict_learner(context: RoundContext, rows: Ints) -> Array:
    outputs = _get_round(context).member.learners[0].predict(context.dataset.train.X[rows])
    return predict_classes(outputs) if context.dataset.classes else outputs[:, 0]


def compute_unnormalized_weights(context: RoundContext) -> Floats:
    """The updated weights before normalization, which the fit loop does not store."""
    record = _get_round(context)
    if _is_final_round(context):
        return record.weights
    exponents = 2 * record.losses - 1 if context.dataset.classes else record.losses - 1
    updated: Floats = record.weights * np.exp(record.alpha * exponents)
    return updated


def build_error_equation(record: AdaBoostRound) -> Equation:
    terms = format_sum(np.sort(record.weights[record.wrong & (record.weights > 0)])[::-1])
    return build_expanded_equation("e", "Σw_wrong", record.error, terms)


def build_alpha_equation(context: RoundContext) -> Equation:
    record, n_classes, rate = (
        _get_round(context),
        len(context.dataset.classes),
        context.recipe.learning_rate,
    )
    rule = "ln((1 - e) * (K - 1) / e)" if n_classes > 2 else "ln((1 - e) / e)"
    rule = "η * " * (rate != 1) + "(1/2) * " * bool(n_classes) + rule
    return build_equation("α", rule, record.alpha, e=record.error, K=n_classes, η=rate)


def build_weight_equations(context: RoundContext, rows: Sequence[int]) -> list[Equation]:
    """Classification only: the updated weight of each of `rows`, then the normalizer Z."""
    record, updated = _get_round(context), compute_unnormalized_weights(context)
    equations = [
        build_equation(f"w_{verdict}", rule, updated[row], w=record.weights[row], α=record.alpha)
        for row in rows
        for verdict, rule in [
            ("wrong", "w * exp(α)") if record.wrong[row] else ("right", "w * exp(-α)")
        ]
    ]
    rule = "e * exp(α) + (1 - e) * exp(-α)"
    return [
        *equations,
        build_equation("Z", rule, updated.sum(), e=record.error, α=record.alpha),
    ]


def _get_round(context: RoundContext) -> AdaBoostRound:
    assert isinstance(context.round_record, AdaBoostRound)
    return context.round_record


def _is_final_round(context: RoundContext) -> bool:
    """Whether boosting stops here: the error is 0, or at least 0.5 in regression."""
    error = _get_round(context).error
    return error == 0 or (not context.dataset.classes and error >= 0.5 - ERROR_TOLERANCE)


def _explain_sampling(context: RoundContext, row: int) -> ExplanationStep:
    record, n = _get_round(context), len(context.training_indices)
    assert record.draws is not None
    weight = record.weights[row]
    return ExplanationStep(
        "Draw a new data set",
        f"{format_count(n, 'draw')} by weight, with replacement, hit "
        f"{format_count(int(np.count_nonzero(record.draws)), 'different row')}. "
        f"{context.format_row_name(row).capitalize()} came up "
        f"{format_count(record.draws[row], 'time')}.",
        [build_equation("expected", "n * w", n * weight, n=n, w=weight)],
    )


def _explain_learner_fit(context: RoundContext, stumps: list[FeatureGains]) -> ExplanationStep:
    rows = "weighted rows" if _get_round(context).draws is None else "drawn rows"
    if not context.trees:
        text = f"Logistic regression fits a straight boundary to the {rows}. Tree shows its terms."
        return ExplanationStep("Fit a weak learner", text)
    search = NodeSplitSearch(context, [0])
    if context.parts:
        text = (
            f"A small forest votes. Each tree sees its own sample of the {rows} and a few of the "
            f"features. These were the stumps for the root of tree {context.part + 1}."
        )
    elif context.tree.n_nodes == 1:
        text = f"These were the stumps on the {rows}. The tree kept no split, so it is one leaf."
    elif context.tree.n_nodes > 3:
        text = f"On the {rows}, the stump that gains most becomes the root of the tree."
    else:
        text = f"On the {rows}, the stump that gains most wins."
    return ExplanationStep("Fit a weak learner", text, table=search.build_stump_table(stumps))


def _explain_error(context: RoundContext, row: int) -> ExplanationStep:
    record, training_indices, y = (
        _get_round(context),
        context.training_indices,
        context.dataset.train.y,
    )
    if context.dataset.classes:
        wrong = int(record.wrong[training_indices].sum())
        row_count_text = format_count(len(training_indices), "row")
        text = f"It gets {wrong:,} of {row_count_text} wrong. Add up their weights."
        return ExplanationStep("Add up the error", text, [build_error_equation(record)])
    prediction = predict_learner(context, np.arange(len(y)))
    max_error, rule = abs(prediction - y)[training_indices].max(), R2_LOSSES[context.recipe.r2_loss]
    terms = format_sum((record.weights * record.losses)[training_indices])
    equations = [build_expanded_equation("e", "Σ(w * L)", record.error, terms)]
    if record.error:
        equations.insert(
            0,
            build_equation("L", rule, record.losses[row], y=y[row], h=prediction[row], D=max_error),
        )
    text = (
        f"The loss L of {context.format_row_name(row)} is its absolute error, as a share of the "
        "largest one, D. "
        "The error is the weighted mean of every row's loss."
    )
    return ExplanationStep("Add up the error", text, equations)


def _explain_alpha_and_weights(context: RoundContext, row: int) -> list[ExplanationStep]:
    record = _get_round(context)
    if _is_final_round(context):
        text = (
            "An error of one half or more earns no vote, but the model needs one learner."
            if record.error
            else "With no error the vote would be infinite, so it gets one that outvotes the rest."
        )
        text += " The weights stay as they are, and AdaBoost stops."
        return [ExplanationStep("Give it a vote", text, [build_equation("α", "", record.alpha)])]
    text = "The lower the error, the larger the vote."
    if len(context.dataset.classes) > 2:
        text += " With K classes a guess is right only once in K, which SAMME allows for."
    if context.recipe.learning_rate != 1:
        text += " η is the learning rate."
    return [
        ExplanationStep("Give it a vote", text, [build_alpha_equation(context)]),
        _explain_reweighting(context, row),
    ]


def _explain_reweighting(context: RoundContext, row: int) -> ExplanationStep:
    record, updated, name = (
        _get_round(context),
        compute_unnormalized_weights(context),
        context.format_row_name(row),
    )
    old, new, total = record.weights[row], record.new_weights[row], updated.sum()
    if context.dataset.classes:
        verdict = "wrong" if record.wrong[row] else "right"
        equations = build_weight_equations(context, [row])
        text = f"Wrong rows grow and right rows shrink. It got {name} {verdict}."
    else:
        verdict, rule = "updated", "w * exp(-α * (1 - L))"
        equations = [
            build_equation(
                "w_updated", rule, updated[row], w=old, α=record.alpha, L=record.losses[row]
            ),
            build_expanded_equation(
                "Z", "Σw_updated", total, format_sum(updated[context.training_indices])
            ),
        ]
        text = f"The better a row was predicted, the more it shrinks. Take {name}."
    values = {f"w_{verdict}": updated[row], "Z": total}
    equations.append(build_equation("w_new", f"w_{verdict} / Z", updated[row] / total, **values))
    text += (
        f" Dividing by the total Z leaves it with {format_number(new / old)} times its old weight."
    )
    if new <= MIN_SAMPLE_WEIGHT:
        text += f" No weight is allowed to fall below {format_number(MIN_SAMPLE_WEIGHT)}."
    return ExplanationStep("Reweight the rows", text, equations)
