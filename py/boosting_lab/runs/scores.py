"""A run's curves: its metrics on each sample of rows, after every round."""

from typing import Literal, cast

import numpy as np

from boosting_lab.data.dataset import Dataset
from boosting_lab.ensembles import AveragingRound, OutOfBag, Round
from boosting_lab.ensembles.metrics import METRICS, Metric, select_default_metric
from boosting_lab.utils.arrays import Array, Bools, Floats

# "error" is the error rate or the MSE, and "loss" the log loss. The others are keys of METRICS.
CurveMetric = Literal[
    "error", "loss", "auc", "precision", "recall", "f1", "balanced_accuracy", "rmse", "mae", "r2"
]
SampleName = Literal["train", "test", "oob", "validation"]


def select_metric(name: str, dataset: Dataset) -> tuple[CurveMetric, Metric]:
    """Resolve a value of the setting `metric`. One for the other task gives "error"."""
    n_classes = len(dataset.classes)
    error_key = "error_rate" if n_classes else "mse"
    # Generated data keeps its metric while the user paints points of one class.
    default_key, positive_class = (
        select_default_metric(dataset.train.y, n_classes) if dataset.schema else (error_key, 1)
    )
    key = {"auto": default_key, "error": error_key, "loss": "log_loss"}.get(name, name)
    if METRICS[key].for_classification != bool(n_classes):
        key = error_key
    curve_metric = cast(CurveMetric, {error_key: "error", "log_loss": "loss"}.get(key, key))
    return curve_metric, METRICS[key].with_positive_class(positive_class)


def get_positive_class(dataset: Dataset) -> int:
    """The class that precision, recall and the decision threshold refer to by default."""
    return select_metric("recall", dataset)[1].positive_class or 0


class ScoreHistory:
    """The curves of the metrics in `metric_names`, which are values of the setting `metric`."""

    def __init__(
        self,
        dataset: Dataset,
        validation_mask: Bools | None,
        has_out_of_bag: bool,
        metric_names: tuple[str, ...],
    ) -> None:
        self.dataset, self.validation_mask = dataset, validation_mask
        self._metrics = dict(select_metric(name, dataset) for name in metric_names)
        self.metrics = tuple(self._metrics)
        self.default_metric = select_metric("auto", dataset)[0]
        self.positive_class = get_positive_class(dataset)
        n_classes = len(dataset.classes)
        self._out_of_bag = OutOfBag(len(dataset.train), n_classes) if has_out_of_bag else None
        self._segments: dict[tuple[CurveMetric, SampleName], list[Floats]] = {}

    def get_curve(self, sample: SampleName, metric: CurveMetric = "error") -> Floats:
        """Indexed by round, from 0. NaN where the sample has no rows."""
        segments = self._segments[metric, sample]
        segments[:] = [np.concatenate(segments)]
        return segments[0]

    def get_curves(self, first_round: int = 0) -> dict[CurveMetric, dict[SampleName, Floats]]:
        """Every curve of this run, starting at `first_round`."""
        curves: dict[CurveMetric, dict[SampleName, Floats]] = {}
        for metric, sample in self._segments:
            curves.setdefault(metric, {})[sample] = self.get_curve(sample, metric)[first_round:]
        return curves

    def find_best_round(self, metric: CurveMetric = "error") -> int | None:
        """The first round with the best test score. For display only: it never affects a fit."""
        test = self.get_curve("test", metric)[1:]
        if np.isnan(test).all():
            return None
        return 1 + int((-test if self._metrics[metric].greater_is_better else test).argmin())

    def add_initial_predictions(self, predictions: Floats) -> None:
        self._add_staged(predictions[None])
        if self._out_of_bag:
            for metric in self.metrics:
                self._segments[metric, "oob"] = [np.array([np.nan])]

    def add_rounds(self, rounds: list[Round], predictions: Floats, contributions: Floats) -> None:
        """Score `rounds`. The arrays have shape (n_rounds, n_rows, n_outputs), train rows first."""
        self._add_staged(predictions)
        if self._out_of_bag:
            train = self.dataset.train
            draws = [
                fitted_round.draws
                for fitted_round in rounds
                if isinstance(fitted_round, AveragingRound)
            ]
            oob_predictions, oob_mask = self._out_of_bag.add_rounds(
                contributions[:, : len(train)], draws
            )
            self._append_scores("oob", oob_predictions, train.y, oob_mask)

    def _add_staged(self, predictions: Floats) -> None:
        train, test = self.dataset.train, self.dataset.test
        train_predictions = predictions[:, : len(train)]
        self._append_scores(
            "train",
            train_predictions,
            train.y,
            None if self.validation_mask is None else ~self.validation_mask,
        )
        self._append_scores("test", predictions[:, len(train) : len(train) + len(test)], test.y)
        if self.validation_mask is not None:
            self._append_scores("validation", train_predictions, train.y, self.validation_mask)

    def _append_scores(
        self, sample: SampleName, staged: Floats, y: Array, row_mask: Bools | None = None
    ) -> None:
        for name, metric in self._metrics.items():
            values = metric.compute_score(staged, y, row_mask)
            self._segments.setdefault((name, sample), []).append(values)
