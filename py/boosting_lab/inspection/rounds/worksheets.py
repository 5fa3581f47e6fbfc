"""Two rounds small enough to work by hand. Their answers come from the engine, like any other."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boosting_lab.data.dataset import Dataset, Feature, Rows
from boosting_lab.ensembles import AdaBoostRound, Fit, GradientRound, Problem, Recipe
from boosting_lab.inspection.rounds import adaboost_ledger
from boosting_lab.inspection.rounds.formulas import (
    build_equation,
    build_expanded_equation,
    format_sum,
)
from boosting_lab.inspection.rounds.nodes import describe_threshold_split
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.splits import NodeSplitSearch
from boosting_lab.inspection.rounds.steps import (
    ExplanationColumn,
    ExplanationStep,
    ExplanationTable,
)

YES_NO = ("no", "yes")
STUDENTS = {
    "Studied": (1, 1, 1, 0, 0),
    "Slept": (0, 0, 1, 1, 1),
    "Coffee": (1, 0, 0, 0, 1),
    "Passed": (1, 0, 1, 1, 0),
}
SEEDLINGS = {"Weeks": (1, 2, 3, 4, 5), "Height": (2, 3, 4, 10, 11)}
ROWS = ExplanationColumn("Row", "number", (1, 2, 3, 4, 5))


@dataclass(frozen=True)
class Worksheet:
    title: str
    introduction: str
    data: ExplanationTable
    steps: list[ExplanationStep]
    remarks: list[str]  # the answer key's remark for each step


def compute_adaboost_answers() -> dict[str, Any]:
    """The values of the five-row AdaBoost round, by name."""
    first, second = _fit_student_rounds()
    record = first.round_record
    assert isinstance(record, AdaBoostRound)
    wrong, right = int(record.wrong.argmax()), int(record.wrong.argmin())
    updated = adaboost_ledger.compute_unnormalized_weights(first)
    return {
        "stump": first.dataset.features[first.tree.feature[0]].name,
        "gain": float(first.tree.gain[0]),
        "wrong_rows": tuple((np.flatnonzero(record.wrong) + 1).tolist()),
        "error": record.error,
        "alpha": record.alpha,
        "updated_wrong": float(updated[wrong]),
        "updated_right": float(updated[right]),
        "total": float(updated.sum()),
        "new_wrong": float(record.new_weights[wrong]),
        "new_right": float(record.new_weights[right]),
        "next_stump": second.dataset.features[second.tree.feature[0]].name,
    }


def build_adaboost_worksheet() -> Worksheet:
    (first, second), answers = _fit_student_rounds(), compute_adaboost_answers()
    record = first.round_record
    assert isinstance(record, AdaBoostRound)
    prediction = [YES_NO[k] for k in adaboost_ledger.predict_learner(first, np.arange(5))]
    verdicts = ["wrong" if wrong else "right" for wrong in record.wrong]
    wrong, right = int(record.wrong.argmax()), int(record.wrong.argmin())
    answered_yes = first.dataset.train.X[:, first.tree.feature[0]] == 1
    steps = [
        ExplanationStep(
            "Score each stump",
            "A stump asks one question. A group with a share p of its weight on “passed” has a "
            "Gini impurity of 2p(1 − p). Find the gain of each. The first wins a tie.",
            [NodeSplitSearch(first, [0]).build_gain_equation(answered_yes, answers["gain"])],
            _build_stump_table(first),
        ),
        ExplanationStep(
            "Add up the error",
            "On each side the winning stump predicts the class with more weight, and “no” on a "
            "tie. Its error is the weight of the rows that it gets wrong.",
            [adaboost_ledger.build_error_equation(record)],
            ExplanationTable(
                [
                    ROWS,
                    *(
                        _build_answer_column(*c)
                        for c in [("Stump predicts", prediction), ("Verdict", verdicts)]
                    ),
                ]
            ),
        ),
        ExplanationStep(
            "Give it a vote",
            "The lower its error, the larger a stump's vote.",
            [adaboost_ledger.build_alpha_equation(first)],
        ),
        ExplanationStep(
            "Reweight the rows",
            "Update each weight, then divide by their total Z so that they add up to 1 again.",
            adaboost_ledger.build_weight_equations(first, [wrong, right]),
            ExplanationTable(
                [
                    ROWS,
                    ExplanationColumn("Old weight", "number", record.weights.tolist()),
                    _build_answer_column(
                        "Updated", adaboost_ledger.compute_unnormalized_weights(first).tolist()
                    ),
                    _build_answer_column("Normalised", record.new_weights.tolist()),
                ]
            ),
        ),
        ExplanationStep(
            "Begin round 2",
            "Score the stumps again with the new weights. Which wins now?",
            table=_build_stump_table(second),
        ),
    ]
    remarks = [
        f"All three tie, so {answers['stump']} wins.",
        "Rows {} and {} are wrong.".format(*answers["wrong_rows"]),
        "",
        "The wrong rows now hold half of the weight.",
        f"{answers['next_stump']} wins: the new weights have broken the tie.",
    ]
    data = [
        ExplanationColumn(name, "text", [YES_NO[v] for v in cells])
        for name, cells in STUDENTS.items()
    ]
    return Worksheet(
        "One AdaBoost round by hand",
        "Five students sat an exam. Who passed? Every row starts with a weight of 1/5.",
        ExplanationTable([ROWS, *data]),
        steps,
        remarks,
    )


def build_gradient_worksheet() -> Worksheet:
    (context,) = _fit_rounds(SEEDLINGS, None, Recipe("gradient", 1, 1, learning_rate=0.5))
    record, tree, train = context.round_record, context.tree, context.dataset.train
    assert isinstance(record, GradientRound)
    residuals, left = record.residuals[:, 0], tree.apply(train.X) == 1
    start, new_score, rate = (
        record.score[0, 0],
        record.new_score[:, 0],
        context.recipe.learning_rate,
    )
    search, feature = NodeSplitSearch(context, [0]), context.dataset.features[0]
    feature_gains = search.compute_feature_gains(0)
    questions = [
        str(describe_threshold_split(feature, threshold, False))
        for threshold in feature_gains.positions
    ]
    leaves = [
        build_expanded_equation(
            f"γ_{side}", "Σr / n", step, f"({format_sum(residuals[rows])}) / {rows.sum()}"
        )
        for side, rows, step in [("yes", left, tree.value[1, 0]), ("no", ~left, tree.value[2, 0])]
    ]
    before, after = (residuals**2).sum(), ((train.y - new_score) ** 2).sum()
    steps = [
        ExplanationStep(
            "Start from the mean",
            "Predict the same height F for every seedling. A residual is r = y − F.",
            [build_equation("F", "Σy / n", start, Σy=train.y.sum(), n=5)],
            ExplanationTable([ROWS, _build_answer_column("Residual", residuals.tolist())]),
        ),
        ExplanationStep(
            "Fit a stump to the residuals",
            "Try each threshold, and keep the one that lowers the variance of the residuals most.",
            [search.build_chosen_gain_equation()],
            ExplanationTable(
                [
                    ExplanationColumn("Stump", "text", questions),
                    _build_answer_column("Gain", feature_gains.gains.tolist()),
                ],
                int(feature_gains.gains.argmax()),
            ),
        ),
        ExplanationStep(
            "Give each leaf a step", "A leaf's step γ is the mean of its residuals.", leaves
        ),
        ExplanationStep(
            "Take half of that step",
            f"The learning rate η is {rate}. Work row 1, then the rest.",
            [
                build_equation(
                    "F_new", "F + η * γ", new_score[0], F=start, η=rate, γ=tree.value[1, 0]
                )
            ],
            ExplanationTable(
                [
                    ROWS,
                    _build_answer_column("Update", (new_score - start).tolist()),
                    _build_answer_column("New prediction", new_score.tolist()),
                    _build_answer_column("New residual", (train.y - new_score).tolist()),
                ]
            ),
        ),
        ExplanationStep(
            "Measure the improvement",
            "Compare the mean squared error before and after the round.",
            [
                build_expanded_equation(f"MSE_{when}", "Σ(r**2) / n", total / 5, f"{total} / 5")
                for when, total in [("before", before), ("after", after)]
            ],
        ),
    ]
    return Worksheet(
        "One gradient boosting round by hand",
        "Five seedlings of different ages were measured, in centimetres. Predict height from age.",
        ExplanationTable(
            [ROWS, *(ExplanationColumn(name, "number", cells) for name, cells in SEEDLINGS.items())]
        ),
        steps,
        [
            "",
            f"{feature_gains.best_split} wins.",
            "",
            "The next stump is fitted to these new residuals.",
            "",
        ],
    )


WORKSHEETS = {"adaboost": build_adaboost_worksheet, "gradient": build_gradient_worksheet}


def _build_answer_column(label: str, cells: list[Any]) -> ExplanationColumn:
    return ExplanationColumn(
        label, "text" if isinstance(cells[0], str) else "number", cells, is_answer=True
    )


def _build_stump_table(context: RoundContext) -> ExplanationTable:
    search, features = NodeSplitSearch(context, [0]), context.dataset.features
    table = search.build_stump_table(
        [search.compute_feature_gains(f) for f in range(len(features))], is_answer=True
    )
    names = ExplanationColumn("Stump", "text", [f"{feature.name}?" for feature in features])
    return replace(table, columns=[names, *table.columns[1:]])


def _fit_student_rounds() -> list[RoundContext]:
    return _fit_rounds(STUDENTS, YES_NO, Recipe("adaboost", 2, 1, learning_rate=1.0))


def _fit_rounds(
    table: dict[str, Any], categories: tuple[str, ...] | None, recipe: Recipe
) -> list[RoundContext]:
    *names, target = table
    classes = categories or ()
    X = np.array([table[name] for name in names]).T
    problem = Problem(X, table[target], len(classes), None, [bool(categories)] * len(names))
    rows = Rows(problem.X, problem.y, np.arange(len(X), dtype=np.int32))
    features = tuple(Feature(name, categories) for name in names)
    dataset, fit = Dataset(features, target, classes, rows, rows), Fit(problem, recipe)
    return [
        RoundContext(
            dataset,
            recipe,
            replace(fit.model, members=fit.model.members[:number]),
            number,
            record,
        )
        for number, record in enumerate(fit, 1)
    ]
