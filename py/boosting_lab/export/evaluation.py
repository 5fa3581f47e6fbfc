"""The code that prints the selected metric, and the errors at the selected decision threshold."""

from boosting_lab.ensembles.metrics import METRICS
from boosting_lab.export.program import CodeCell
from boosting_lab.export.spec import ProgramSpec

LAB_METRIC = """\
from boosting_lab.ensembles import METRICS

metric = METRICS["{key}"]{positive_class}
score = metric.compute_score({predictions}, y_{sample})"""
SKLEARN_METRIC = """\
from sklearn.metrics import {function}

score = {function}(y_{sample}, model.predict(X_{sample}){arguments})"""
SKLEARN_AUC = """\
from sklearn.metrics import roc_auc_score

probabilities = model.predict_proba(X_{sample})
score = np.mean([
    roc_auc_score(y_{sample} == k, probabilities @ (model.classes_ == k))
    for k in np.unique(y_{sample})
])"""
THRESHOLD = """\
positive_class, threshold = {positive_class}, {threshold}
fp_cost, fn_cost = {fp_cost}, {fn_cost}
probability = model.predict_proba(X_{sample}) @ (model.classes_ == positive_class)
predicted = probability.round(12) {comparison} threshold
actual = y_{sample} == positive_class
fp, fn = (predicted & ~actual).sum(), (~predicted & actual).sum()
cost = fp * fp_cost + fn * fn_cost
print(f"False positives {{fp}}, false negatives {{fn}}, cost {{cost:g}}")"""


def build_selected_metric_cell(
    spec: ProgramSpec, key: str, positive_class: int, lab_score: float, uses_sklearn: bool
) -> CodeCell:
    """`key` is a key of METRICS, and `lab_score` its value on `spec.scored_sample`."""
    metric, sample = METRICS[key], spec.scored_sample
    has_positive_class, is_binary = (
        metric.positive_class is not None,
        len(spec.dataset.classes) == 2,
    )
    if not uses_sklearn:
        code = LAB_METRIC.format(
            key=key,
            positive_class=f".with_positive_class({positive_class})" * has_positive_class,
            predictions=f"model.predict_proba(X_{sample})"
            if spec.classify
            else f"model.predict(X_{sample})[:, None]",
            sample=sample,
        )
    elif metric.scoring == "roc_auc":
        code = SKLEARN_AUC.format(sample=sample)
    else:
        averaging = f"pos_label={positive_class}" if is_binary else 'average="macro"'
        code = SKLEARN_METRIC.format(
            function=f"{metric.scoring}_score"
            if metric.greater_is_better
            else metric.scoring.removeprefix("neg_"),
            arguments=f", {averaging}, zero_division=0" * has_positive_class,
            sample=sample,
        )
    name = f"{metric.label.replace('²', '2')} on the {sample} rows"  # ASCII, for any terminal
    return CodeCell(
        f"Score the selected metric. In the lab:\n- {name} {lab_score:.5g}",
        f'{code}\nprint(f"{name} {{score:.5g}}")',
    )


def build_threshold_cell(
    spec: ProgramSpec,
    positive_class: int,
    costs: tuple[float, float],
    threshold: float,
    lab_errors: tuple[int, int],
) -> CodeCell:
    """`costs` and `lab_errors` are for false positives, then for false negatives."""
    (fp, fn), (fp_cost, fn_cost) = lab_errors, costs
    code = THRESHOLD.format(
        positive_class=positive_class,
        threshold=threshold,
        fp_cost=fp_cost,
        fn_cost=fn_cost,
        comparison=">" if positive_class else ">=",  # see `get_tie_offset`
        sample=spec.scored_sample,
    )
    return CodeCell(
        f"Apply the decision threshold to the {spec.scored_sample} rows. In the lab:\n"
        f"- False positives {fp}, false negatives {fn}, cost {fp * fp_cost + fn * fn_cost:g}",
        code,
    )
