"""The end of a program: print the metrics that the lab shows, and draw its plots."""

import math

from boosting_lab.export.program import CodeCell
from boosting_lab.export.spec import ProgramSpec

SAMPLE_NAMES = {"train": "Train", "validation": "Validation", "test": "Test", "oob": "Out-of-bag"}

REPORT_CLASSES = """\
def print_metrics(name, probabilities, y):
    scored = probabilities.sum(axis=1) > 0  # a row may never be out of bag
    probabilities, y = probabilities[scored], y[scored]
    wrong = model.classes_[probabilities.round(12).argmax(axis=1)] != y
    true_probability = (probabilities * (model.classes_ == y[:, None])).sum(axis=1)
    loss = -np.log(true_probability.clip(1e-15))
    print(f"{name} error {wrong.mean():.2%}, log loss {loss.mean():.5g}")
"""
REPORT_VALUES = """\
def print_metrics(name, predictions, y):
    print(f"{name} MSE {np.nanmean((predictions - y) ** 2):.5g}")
"""
IMPORT_PYPLOT = """\
try:
    import matplotlib.pyplot as plt
except ImportError:
    print("Install matplotlib to see the plots too.")
else:
"""
DECISION_PLOT = """\
    edges = np.linspace(-{axis_limit}, {axis_limit}, 300)
    grid = np.dstack(np.meshgrid(edges, edges)).reshape(-1, 2)
    prediction = {prediction}
    plt.figure()
    plt.pcolormesh(edges, edges, prediction.reshape(300, 300), vmin=0, vmax={vmax})
    plt.colorbar(label="{label}")
    plt.scatter(*X_train.T, c=y_train, vmin=0, vmax={vmax}, s=16, edgecolors="grey")
    plt.gca().set(xlabel=FEATURES[0], ylabel=FEATURES[1], aspect=1)
"""
REGRESSION_PLOT = """\
    x = np.linspace(-{axis_limit}, {axis_limit}, 600)
    plt.figure()
    plt.scatter(X_train[:, 0], y_train, c="grey", s=8)
    plt.plot(x, model.predict(x[:, None]))
    plt.gca().set(xlabel=FEATURES[0], ylabel=TARGET)
"""
ERROR_CURVE = """\
    curve = [np.mean({row_error}) for p in model.staged_predict(X_{sample})]
    plt.plot(range(1, len(curve) + 1), curve, label="{name}")
"""


def build_metrics_cell(spec: ProgramSpec) -> CodeCell:
    classify = spec.classify
    predict = "predict_proba" if classify else "predict"
    lines = [REPORT_CLASSES if classify else REPORT_VALUES]
    for sample in spec.samples:
        lines.append(
            f'print_metrics("{SAMPLE_NAMES[sample]}", model.{predict}(X_{sample}), y_{sample})'
        )
    if "oob" in spec.metrics:
        outputs = "oob_decision_function_" if classify else "oob_prediction_"
        # Zero-weight rows for absent classes follow the training rows.
        row_slice = "[: len(y_train)]" if spec.absent_classes else ""
        lines.append(f'print_metrics("{SAMPLE_NAMES["oob"]}", model.{outputs}{row_slice}, y_train)')
    lab_metrics = [_format_metrics(sample, metrics) for sample, metrics in spec.metrics.items()]
    return CodeCell("\n".join(["Score the model. In the lab:", *lab_metrics]), "\n".join(lines))


def _format_metrics(sample: str, metrics: dict[str, float]) -> str:
    name, error, loss = SAMPLE_NAMES[sample], metrics["error"], metrics.get("loss", math.nan)
    if "loss" in metrics:
        return f"- {name} error {error:.2%}, log loss {loss + 0.0:.5g}"
    return f"- {name} MSE {error:.5g}"


def build_plot_cells(spec: ProgramSpec, staged: bool) -> list[CodeCell]:
    """The map of generated data and, if the model can predict round by round, the curves."""
    code = ""
    n_classes, axis_limit = len(spec.dataset.classes), spec.axis_limit
    if axis_limit and n_classes == 2:
        prediction = "model.predict_proba(grid) @ (model.classes_ == 1)"
        code = DECISION_PLOT.format(
            axis_limit=axis_limit, prediction=prediction, vmax=1, label="Probability of B"
        )
    elif axis_limit and n_classes:
        code = DECISION_PLOT.format(
            axis_limit=axis_limit,
            prediction="model.predict(grid)",
            vmax=n_classes - 1,
            label="Class",
        )
    elif axis_limit:
        code = REGRESSION_PLOT.format(axis_limit=axis_limit)
    if staged:
        code += "\n" * bool(code) + "    plt.figure()\n"
        for sample in spec.samples:
            row_error = f"p != y_{sample}" if n_classes else f"(p - y_{sample}) ** 2"
            code += ERROR_CURVE.format(
                row_error=row_error, sample=sample, name=SAMPLE_NAMES[sample]
            )
        label = "Error rate" if n_classes else "Mean squared error"
        code += f'    plt.gca().set(xlabel="Rounds", ylabel="{label}")\n    plt.legend()\n'
    return [CodeCell("Plot the results.", f"{IMPORT_PYPLOT}{code}    plt.show()")] if code else []
