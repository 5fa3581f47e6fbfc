"""Builds the inspectors' inputs from a run and link keys, in cancellable steps."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import TypeVar

import numpy as np

from boosting_lab.data.generated import FIRST_ADDED_ID, is_generated
from boosting_lab.ensembles import Round, get_votes
from boosting_lab.inspection.rounds.point import Point
from boosting_lab.inspection.rounds.round_context import RoundContext
from boosting_lab.inspection.rounds.splits import FeatureGains, NodeSplitSearch
from boosting_lab.runs.run import SLICE_SECONDS, Run
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import Settings, parse_settings
from boosting_lab.utils.arrays import Array, Floats, Ints

MAX_BATCH_PREDICTIONS = 300_000  # rows x trees computed between two yields

NO_POINTS_MESSAGE = "There are no training points yet. Put some on the map with the Add tool."

T = TypeVar("T")


@dataclass(frozen=True)
class EmptyInspection:
    """The response of an inspector that has nothing to show."""

    empty_message: str


@dataclass(frozen=True)
class RoundHeader:
    """The round and the tree that a response is about."""

    round: int
    parts: list[str]  # a label for each tree of the round, if it has several
    part: int  # from 1
    note: str | None


@dataclass(frozen=True)
class ExampleRow:
    """The training row that an explanation is worked for."""

    id: int
    name: str
    position: Floats  # on the map


def load_round_context(
    session: Session, settings: Settings, round: int, part: int = 1
) -> Resumable[tuple[Run, RoundContext]]:
    run = yield from session.load_run(settings, round)
    number = min(round, run.round_count)
    record = (yield from run.round_cache.load_round(number)) if number else None
    return run, build_round_context(run, number, record, part)


def build_round_context(
    run: Run, number: int, record: Round | None = None, part: int = 1
) -> RoundContext:
    return RoundContext(
        run.dataset,
        run.recipe,
        run.get_model_at(number),
        number,
        record,
        run.fit.validation_mask if run.fit else None,
        part - 1,
        FIRST_ADDED_ID if is_generated(run.settings["data"]) else None,
        run.final_tree,
    )


def describe_round(run: Run, context: RoundContext) -> RoundHeader:
    note = run.stop_reason if context.number == run.round_count else None
    if run.is_done and context.number > run.best_round:
        note = (
            f"Early stopping keeps round {run.best_round}, so this round is not in the final model."
        )
    return RoundHeader(context.number, context.parts, context.part + 1, note)


def describe_example_row(run: Run, context: RoundContext, row: int) -> ExampleRow:
    train = run.dataset.train
    position = np.concatenate(run.plane.project_rows(train, np.array([row])))
    return ExampleRow(int(train.ids[row]), context.format_row_name(row), position)


def find_point(run: Run, point: str) -> Point | None:
    parse_settings({"point": point})  # the page sends a link's value before it is validated
    kind, *numbers = point.split("_")
    if kind == "spot":
        axes = zip((run.plane.x, run.plane.y), map(float, numbers), strict=True)
        x_values, y_values = (
            # On a categorical axis, a link holds the category's code and not its position.
            axis.to_coordinates(
                np.rint([value]).clip(0, len(axis.codes) - 1) if axis.codes else np.array([value])
            )
            for axis, value in axes
        )
        name = (
            "A typical row at this spot" if run.plane.has_hidden_features else "A spot on the map"
        )
        return Point(name, run.plane.build_grid_rows(x_values, y_values)[0])
    rows = run.dataset.train if kind == "train" else run.dataset.test
    for index in np.flatnonzero(rows.ids == int(numbers[0])).tolist() if point else []:
        if kind != "train":
            return Point(f"Test row {rows.ids[index] + 1}", rows.X[index], rows.y[index].item())
        name = (
            build_round_context(run, 0)
            .format_row_name(index)
            .replace("row", "training row")
            .capitalize()
        )
        return Point(name, rows.X[index], rows.y[index].item(), index)
    return None


def find_training_row(run: Run, point: str) -> int | None:
    found_point = find_point(run, point)
    return found_point.row if found_point else None


def scan_features(search: NodeSplitSearch) -> Resumable[list[FeatureGains]]:
    features = range(len(search.context.dataset.features))
    return search.rank_features(
        (yield from _collect_with_yields(map(search.compute_feature_gains, features)))
    )


def compute_vote_scores(run: Run, context: RoundContext) -> Resumable[Floats]:
    """AdaBoost's score at the context's round, for the train rows and then the test rows.

    The run stores the final score, so for a late round it is faster to subtract the later members,
    unless their alphas are large enough to cause cancellation error.
    """
    earlier, later = run.members[: context.number], run.members[context.number :]
    rows, totals = np.arange(len(run.X)), run.totals
    if not later:
        return totals
    backwards = len(later) < len(earlier) and get_votes(later).sum() < get_votes(earlier).sum()
    part = replace(context.model, members=later if backwards else earlier)
    score = yield from map_in_batches(
        len(part.members), lambda r: part.compute_score(run.X[r]), rows
    )
    return totals - score if backwards else score


def map_in_batches(
    n_members: int, compute: Callable[[Ints], Array], rows: Ints
) -> Resumable[Array]:
    size = max(1, MAX_BATCH_PREDICTIONS // max(1, n_members))
    batches = (compute(rows[first : first + size]) for first in range(0, len(rows), size))
    return np.concatenate((yield from _collect_with_yields(batches)) or [np.empty(0)])


def _collect_with_yields(results: Iterable[T]) -> Resumable[list[T]]:
    """Collect `results`, yielding every SLICE_SECONDS so that the call can be cancelled."""
    collected, deadline = [], perf_counter() + SLICE_SECONDS
    for result in results:
        collected.append(result)
        if perf_counter() > deadline:
            yield None
            deadline = perf_counter() + SLICE_SECONDS
    return collected
