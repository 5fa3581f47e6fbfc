"""The ledger of a round, for any method: explanation steps and per-row values."""

from dataclasses import replace
from functools import partial

import numpy as np

from boosting_lab.ensembles import AdaBoostRound, AveragingRound
from boosting_lab.inspection.rounds import adaboost_ledger, averaging_ledger, gradient_ledger
from boosting_lab.inspection.rounds.formulas import (
    build_equation,
    build_expanded_equation,
    format_sum,
)
from boosting_lab.inspection.rounds.nodes import format_feature_value
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.splits import FeatureGains
from boosting_lab.inspection.rounds.steps import (
    ExplanationColumn,
    ExplanationStep,
    ExplanationTable,
    LedgerField,
)
from boosting_lab.utils.arrays import Floats, Ints

MAX_SHOWN_FEATURES = 30
BALANCE_TEXT = "Class weights are balanced: the rarer a class is, the more each of its rows weighs."


def choose_example_row(context: RoundContext, requested_row: int | None) -> int:
    """Return `requested_row` if the fit used it, otherwise the method's example row."""
    if requested_row is not None and context.training_mask[requested_row]:
        return requested_row
    if context.spec.reweights_rows:
        return adaboost_ledger.select_example_row(context)
    if context.spec.fits_residuals:
        return gradient_ledger.select_example_row(context)
    return averaging_ledger.select_example_row(context)


def build_round_steps(
    context: RoundContext, row: int, stumps: list[FeatureGains]
) -> list[ExplanationStep]:
    if context.spec.reweights_rows:
        return adaboost_ledger.build_steps(context, row, stumps)
    if context.spec.fits_residuals:
        return gradient_ledger.build_steps(context, row)
    return averaging_ledger.build_steps(context, row)


def build_initial_step(context: RoundContext) -> ExplanationStep:
    """Explain the initial prediction, in round 0."""
    classes, start = context.dataset.classes, context.model.initial_score
    y, n = context.dataset.train.y[context.training_indices], len(context.training_indices)
    if context.spec.reweights_rows and context.has_class_weights:
        return _explain_initial_weights(context)
    if context.spec.reweights_rows:
        text = "Before the first learner, every row matters as much as any other."
        return ExplanationStep(
            "Start with equal weights", text, [build_equation("w", "1 / n", 1 / n, n=n)]
        )
    title = "Start from a constant"
    if not classes and context.spec.fits_residuals:
        return gradient_ledger.explain_initial_value(context, title)
    if not classes:
        text = "Before any tree, the best constant prediction is the mean."
        return ExplanationStep(
            title,
            text,
            [build_expanded_equation("F", "Σy / n", start[0], f"({format_sum(y)}) / {n}")],
        )
    totals = _sum_class_weights(context)
    columns = [
        *_build_class_columns(context),
        ExplanationColumn(
            "Probability", "number", context.model.apply_inverse_link(start).tolist()
        ),
    ]
    text, equations = "Before any tree, each class is as likely as it is common.", []
    if context.has_class_weights:
        text = f"{BALANCE_TEXT} Before any tree, its probability is its share of the weight."
    if context.spec.fits_residuals and len(classes) > 2:
        text += " Its score is the logarithm of that, less the mean of those logarithms."
        columns.append(ExplanationColumn("Score", "number", start.tolist()))
    elif context.spec.fits_residuals and len(classes) == 2 and totals.all():
        text += f" The score F is the log-odds of class {classes[1]}."
        rule = context.loss.formulas.initial_score
        symbol = "Σw" if context.has_class_weights else "n"
        values = {f"{symbol}_yes": totals[1], f"{symbol}_no": totals[0]}
        equations = [build_equation("F", rule.replace("n_", f"{symbol}_"), start[0], **values)]
    return ExplanationStep(title, text, equations, ExplanationTable(columns))


def _explain_initial_weights(context: RoundContext) -> ExplanationStep:
    text = f"{BALANCE_TEXT} AdaBoost then scales the weights to a sum of 1."
    columns = _build_class_columns(context, context.sample_weights.sum())
    return ExplanationStep("Start with balanced weights", text, table=ExplanationTable(columns))


def _sum_class_weights(context: RoundContext) -> Floats:
    dataset = context.dataset
    return np.bincount(dataset.train.y, context.sample_weights, len(dataset.classes)).astype(float)


def _build_class_columns(context: RoundContext, divisor: float = 1) -> list[ExplanationColumn]:
    """Each class's row count and, with class weights, its weights over `divisor`."""
    n_classes = len(context.dataset.classes)
    counts = np.bincount(context.dataset.train.y[context.training_indices], minlength=n_classes)
    columns = [
        ExplanationColumn("Class", "class", range(n_classes)),
        ExplanationColumn("Rows", "number", counts.tolist()),
    ]
    if context.has_class_weights:
        totals = _sum_class_weights(context) / divisor
        columns += [
            ExplanationColumn("Row weight", "number", (totals / counts.clip(1)).tolist()),
            ExplanationColumn("Total", "number", totals.tolist()),
        ]
    return columns


def list_row_fields(context: RoundContext) -> list[LedgerField]:
    fields = _list_identity_fields(context)
    if context.has_class_weights and not context.spec.reweights_rows:
        fields.append(LedgerField("weight", "Class weight", context.sample_weights.take))
    if not context.round_record:
        fields.append(_build_initial_field(context))
    elif context.spec.reweights_rows:
        fields += adaboost_ledger.list_fields(context)
    elif context.spec.fits_residuals:
        fields += gradient_ledger.list_fields(context)
    else:
        fields += averaging_ledger.list_fields(context)
    if context.validation_mask is not None:
        fields.append(
            LedgerField(
                "use", "Use", context.validation_mask.take, "text", ("training", "validation")
            )
        )
    return fields


def list_sampled_rows(context: RoundContext) -> Ints:
    """The row indices of the round's sample, each repeated as often as it was drawn."""
    draws = _get_draw_counts(context)
    return np.arange(len(draws)).repeat(draws)


def list_sample_fields(context: RoundContext) -> list[LedgerField]:
    fields = [
        *_list_identity_fields(context),
        LedgerField("draws", "Times drawn", _get_draw_counts(context).take),
    ]
    if isinstance(context.round_record, AdaBoostRound):
        fields.append(LedgerField("old", "Weight", context.round_record.weights.take))
    for f, feature in enumerate(context.dataset.features[:MAX_SHOWN_FEATURES]):
        field = LedgerField(
            f"feature{f + 1}", feature.name, context.dataset.train.X[:, f].__getitem__
        )
        if feature.categories or feature.is_date:
            field = replace(field, kind="text", format_cell=partial(format_feature_value, feature))
        fields.append(field)
    return fields


def _get_draw_counts(context: RoundContext) -> Ints:
    record = context.round_record
    draws = record.draws if isinstance(record, AdaBoostRound | AveragingRound) else None
    return np.zeros(len(context.dataset.train), np.intp) if draws is None else draws


def _list_identity_fields(context: RoundContext) -> list[LedgerField]:
    dataset = context.dataset
    label = "Class" if dataset.target == "class" else dataset.target
    target = LedgerField(
        "target", label, dataset.train.y.take, "class" if dataset.classes else "number"
    )

    def format_row_id(row_id: int) -> float | str:
        added_number = context.get_added_number(row_id)
        return f"added {added_number}" if added_number else row_id + 1

    return [LedgerField("row", "Row", dataset.train.ids.take, format_cell=format_row_id), target]


def _build_initial_field(context: RoundContext) -> LedgerField:
    if context.spec.reweights_rows:
        weights = context.sample_weights
        return LedgerField("new", "Weight", (weights / weights.sum()).take)

    def predict_initial(rows: Ints) -> Floats:
        outputs = context.model.predict(context.dataset.train.X[rows])
        return averaging_ledger.select_tracked_output(context, outputs, rows)

    return LedgerField(
        "new", f"Starting {averaging_ledger.get_tracked_output_name(context)}", predict_initial
    )
