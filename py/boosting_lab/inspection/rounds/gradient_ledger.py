"""Explains one gradient boosting round for one row: residual, leaf value and new score."""

import numpy as np

from boosting_lab.ensembles import GradientRound
from boosting_lab.ensembles.boosting_step import MAX_SCORE_CHANGE, MIN_HESSIAN
from boosting_lab.ensembles.quantiles import compute_quantile
from boosting_lab.inspection.rounds.formulas import (
    Equation,
    build_equation,
    build_expanded_equation,
    format_sum,
    list_symbols,
)
from boosting_lab.inspection.rounds.nodes import get_decision_path, get_node_rows
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.steps import ExplanationStep, LedgerField, format_number
from boosting_lab.utils.arrays import Floats, Ints
from boosting_lab.utils.formatting import format_count


def select_example_row(context: RoundContext) -> int:
    """The index of the in-bag row with the largest product of residual and score change."""
    record, k = _get_round(context), context.part
    rows = np.flatnonzero(record.in_bag)
    score_changes = record.new_score[rows, k] - record.score[rows, k]
    return int(rows[(record.residuals[rows, k] * score_changes).argmax()])


def list_fields(context: RoundContext) -> list[LedgerField]:
    record, k, X = _get_round(context), context.part, context.dataset.train.X

    def get_leaf_steps(rows: Ints) -> Floats:
        return context.tree.predict(X[rows])[:, 0]

    def predict_before_round(rows: Ints) -> Floats:
        return context.model.apply_inverse_link(record.score[rows])[:, _get_class_index(context)]

    row_fields = [
        LedgerField("score", "Score", record.score[:, k].take),
        LedgerField("residual", "Residual", record.residuals[:, k].take),
        LedgerField("step", "Leaf step", get_leaf_steps),
        LedgerField(
            "update", "Shrunk update", lambda rows: record.member.vote * get_leaf_steps(rows)
        ),
        LedgerField("new", "New score", record.new_score[:, k].take),
    ]
    if context.dataset.classes:
        name = context.dataset.classes[_get_class_index(context)]
        row_fields.insert(1, LedgerField("probability", f"P({name})", predict_before_round))
    elif context.model.log_link:
        row_fields.insert(1, LedgerField("prediction", "Prediction", predict_before_round))
    if context.recipe.subsample < 1:
        row_fields.append(LedgerField("bag", "Bag", record.in_bag.take, "text", ("out", "in")))
    return row_fields


def build_steps(context: RoundContext, row: int) -> list[ExplanationStep]:
    record, k, tree = _get_round(context), context.part, context.tree
    nodes = get_decision_path(tree, context.dataset.train.X[row])
    step, rate = tree.value[nodes[-1], 0], record.member.vote
    equations = [
        build_equation(
            "F_new",
            "F + η * γ",
            record.new_score[row, k],
            F=record.score[row, k],
            η=rate,
            γ=step,
        )
    ]
    text = "The score moves by only a share η of the step: the learning rate."
    if context.dataset.classes:
        equations.append(
            build_probability_equation(
                context, record.new_score[row], _get_class_index(context), "_new"
            )
        )
    elif context.model.log_link:
        equations.append(build_log_link_equation(context, record.new_score[row], "_new"))
    if len(context.trees) > 1:
        text += " The other classes' trees move their own scores."
    update = ExplanationStep("Take a shrunk step", text, equations)
    return [_explain_residual(context, row), _explain_leaf_value(context, row, nodes), update]


def build_probability_equation(
    context: RoundContext, scores: Floats, k: int, suffix: str = ""
) -> Equation:
    """The sigmoid or softmax that maps one row's `scores` to the probability of class `k`."""
    p, score = context.model.apply_inverse_link(scores)[k], f"F{suffix}"
    if len(scores) == 1 and len(context.dataset.classes) == 2:
        return build_equation(f"p{suffix}", f"1 / (1 + exp(-{score}))", p, **{score: scores[0]})
    numbers = f"exp({float(scores[k])}) / ({format_sum(scores, 'exp({})')})"
    return build_expanded_equation(f"p{suffix}", f"exp({score}) / Σ(exp(F_class))", p, numbers)


def build_log_link_equation(context: RoundContext, scores: Floats, suffix: str = "") -> Equation:
    """The prediction ŷ from one row's `scores`, shape (1,), under a loss with a log link."""
    prediction, score = context.model.apply_inverse_link(scores)[0], f"F{suffix}"
    return build_equation(f"ŷ{suffix}", f"exp({score})", prediction, **{score: scores[0]})


def explain_initial_value(context: RoundContext, title: str) -> ExplanationStep:
    """Explain the initial score of a regression."""
    rule, scores = context.loss.formulas.initial_score, context.model.initial_score
    y = context.dataset.train.y[context.training_indices]
    equations = [build_equation("F", rule, scores[0])]
    if "mean(y)" in rule:
        numbers = rule.replace("mean(y)", f"({format_sum(y)}) / {len(y)}")
        expanded_rule = rule.replace("mean(y)", "Σy / n")
        equations = [build_expanded_equation("F", expanded_rule, scores[0], numbers)]
    if context.model.log_link:
        equations.append(build_log_link_equation(context, scores))
    text = f"Before any tree, the score F is one constant. {_describe_loss(context, rule)}"
    return ExplanationStep(title, text, equations)


def _get_round(context: RoundContext) -> GradientRound:
    assert isinstance(context.round_record, GradientRound)
    return context.round_record


def _get_class_index(context: RoundContext) -> int:
    """The index of the class whose score the selected tree updates."""
    return 1 if len(context.dataset.classes) == 2 else context.part


def _describe_loss(context: RoundContext, rule: str) -> str:
    """The loss's label and description, and the value of each of its constants in `rule`."""
    loss = context.loss
    constants = "".join(
        f" Here {symbol} = {format_number(value)}."
        for symbol, value in loss.get_constants().items()
        if symbol in list_symbols(rule)
    )
    return f"{loss.label.removesuffix(' loss')} loss: {loss.description}{constants}"


def _explain_residual(context: RoundContext, row: int) -> ExplanationStep:
    record, classes = _get_round(context), context.dataset.classes
    name, rule = context.format_row_name(row), context.loss.formulas.residual
    y, k = context.dataset.train.y[row], _get_class_index(context)
    values = {"y": y, "F": record.score[row, context.part], **context.loss.get_constants()}
    equations = []
    if classes:
        values["y"] = int(y == k)
        text = f"The class of {name} is {classes[y]}, so y is {values['y']}."
        if "p" in list_symbols(rule):
            equations.append(build_probability_equation(context, record.score[row], k))
            values["p"] = equations[0].result
            text += f" Its score F gives its probability p of class {classes[k]}."
        else:
            text += f" F is its score for class {classes[k]}."
    else:
        prediction = "exp(F)" if context.model.log_link else "F"
        text = f"The target of {name} is y, and the model so far predicts {prediction}."
    text += f" The residual r is the loss's negative gradient. {_describe_loss(context, rule)}"
    equations.append(build_equation("r", rule, record.residuals[row, context.part], **values))
    return ExplanationStep("Find the residual", text, equations)


def _explain_leaf_value(context: RoundContext, row: int, nodes: list[int]) -> ExplanationStep:
    rows = get_node_rows(context.tree, nodes, context.dataset.train.X, context.fit_target)
    description, equations = _build_leaf_equations(context, rows)
    text = (
        f"A tree fitted to the residuals puts {context.format_row_name(row)} in a leaf of "
        f"{format_count(len(rows), 'row')}"
        f"{'' if _get_round(context).in_bag[row] else ', though it was not in the subsample'}. "
        f"{description}"
    )
    rule, leaf_value = equations[-1], context.tree.value[nodes[-1], 0]
    halvings = round(np.log2(abs(rule.result / leaf_value))) if rule.result and leaf_value else 0
    # Skip leaf values at the level of rounding error, whose ratio is meaningless.
    if halvings > 0 and abs(rule.result) > 1e-12 * abs(_get_round(context).residuals[rows]).max():
        is_subsampled = context.recipe.subsample < 1 and _get_round(context).hessians is not None
        exceeds_limit = (
            is_subsampled and context.recipe.learning_rate * abs(rule.result) > MAX_SCORE_CHANGE
        )
        reason = (
            "is too far to trust from a sample" if exceeds_limit else "would raise the leaf's loss"
        )
        text += f" That {reason}, so it is halved {format_count(halvings, 'time')}."
        equations.append(build_equation("γ", "γ / 2**k", leaf_value, γ=rule.result, k=halvings))
    return ExplanationStep("Give each leaf a step", text, equations)


def _build_leaf_equations(context: RoundContext, rows: Ints) -> tuple[str, list[Equation]]:
    """A sentence, and equations that end in the leaf value of `rows` before any halving."""
    record, recipe, k = _get_round(context), context.recipe, context.part
    formulas = context.loss.formulas
    if recipe.newton and formulas.line_search:
        return _build_line_search_equations(context, rows, formulas.line_search)
    weights = context.sample_weights[rows]
    residual_sum, total = (weights * record.residuals[rows, k]).sum(), weights.sum()
    residual_rule, total_rule, factor = "Σr", "n", ""
    if context.has_class_weights:
        residual_rule, total_rule, factor = "Σ(w * r)", "Σw", "w * "
    hessian_sum, hessian_rule = total, total_rule
    if record.hessians is not None:
        hessian_sum = max((weights * record.hessians[rows, k]).sum(), MIN_HESSIAN * total)
        hessian_rule = f"Σ({factor}{formulas.hessian})"
    if recipe.second_order:
        description = "λ shrinks its step towards zero, most of all in a small leaf."
        rule = f"{residual_rule} / ({hessian_rule} + λ)"
        numbers = f"{residual_sum} / ({hessian_sum} + {recipe.reg_lambda})"
        step = residual_sum / (hessian_sum + recipe.reg_lambda)
    elif recipe.newton and record.hessians is not None:
        description = "Newton's step divides their residuals by the loss's second derivatives."
        rule, numbers = f"{residual_rule} / {hessian_rule}", f"{residual_sum} / {hessian_sum}"
        step = residual_sum / hessian_sum
        if (K := len(context.trees)) > 2:
            rule, numbers = f"(K - 1) / K * ({rule})", f"{K - 1} / {K} * ({numbers})"
            step *= (K - 1) / K
    else:
        description = "Its step is their mean residual."
        rule, numbers = f"{residual_rule} / {total_rule}", f"{residual_sum} / {total}"
        step = residual_sum / total
    if context.has_class_weights:
        description += " Each row counts by its class's weight w."
    return description, [build_expanded_equation("γ", rule, step, numbers)]


def _build_line_search_equations(
    context: RoundContext, rows: Ints, rule: str
) -> tuple[str, list[Equation]]:
    """Repeat the loss's line search on one leaf. In `rule`, m is the leaf's median of y - F."""
    score, y = _get_round(context).score, context.dataset.train.y
    weights = np.bincount(rows, minlength=len(y)).astype(np.float64)
    steps = context.loss.search_leaf_steps(score, weights, np.zeros(len(y), np.intp), 1)
    assert steps is not None
    description = "Its step comes from a line search of the loss on those rows."
    equations = [build_equation("γ", rule, steps[0])]
    if "m" in list_symbols(rule):
        median = compute_quantile(y - score[:, 0], weights, 0.5)
        equations.insert(0, build_equation("m", "median(y - F)", median))
    if list_symbols(rule) & {"m", "median", "quantile"}:
        description += " A quantile between two values takes the lower."
    return description, equations
