"""The input of every figure: a run, at one round."""

import numpy as np

from boosting_lab.ensembles import Scorer
from boosting_lab.runs.run import Run
from boosting_lab.runs.session import Resumable, Session
from boosting_lab.settings import Settings
from boosting_lab.utils.arrays import Floats


class FigureContext:
    """A run that is fitted on demand.

    Args:
        session: Supplies the data set, and the run itself if `on_screen`.
        settings: Parsed settings. Their `round` is the round that figures describe.
        spot: The centre of the lesson's ring, in map coordinates.
        on_screen: Whether the page displays this run.
    """

    run: Run  # set by `fit`

    def __init__(
        self, session: Session, settings: Settings, spot: tuple[float, float], on_screen: bool
    ) -> None:
        self.session, self.settings, self.spot = session, settings, spot
        self.on_screen = on_screen

    def copy_with(self, changes: Settings, on_screen: bool = False) -> "FigureContext":
        return FigureContext(self.session, {**self.settings, **changes}, self.spot, on_screen)

    def fit(self) -> Resumable["FigureContext"]:
        """Fit every round. Off-screen runs bypass the session, so they evict no displayed run."""
        if self.on_screen:
            self.run = yield from self.session.load_run(self.settings)
        elif not hasattr(self, "run"):
            self.run = Run(self.settings, (yield from self.session.load_dataset(self.settings)))
        while not self.run.is_done:
            yield None
            self.run.advance_fit()
        return self

    @property
    def round(self) -> int:
        return self.resolve_round(self.settings["round"])

    def resolve_round(self, requested_round: int) -> int:
        """Clamp to the fitted rounds. A negative value selects the run's final model."""
        return (
            self.run.best_round
            if requested_round < 0
            else min(requested_round, self.run.round_count)
        )

    def predict(self, X: Floats) -> Resumable[Floats]:
        """Predict at `round`, yielding between batches of trees so that it can be cancelled."""
        model = self.run.get_model_at(self.round)
        scorer, predictions = Scorer(model, X), model.predict(X, rounds=0)
        for batch in model.get_batch_slices(len(X)):
            predictions = scorer.add_members(model.members[batch])[-1]
            yield None
        return np.asarray(predictions)
