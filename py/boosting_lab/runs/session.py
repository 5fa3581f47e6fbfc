"""The worker's state between calls: the open tables and the most recently used runs."""

import gc

from boosting_lab.data.dataset import Dataset
from boosting_lab.data.generated import apply_edits, generate_dataset, is_generated, parse_edits
from boosting_lab.runs.memory import MAX_SMALL_RUN_BYTES, check_fit_memory
from boosting_lab.runs.recipe import build_problem, build_recipe
from boosting_lab.runs.resumable import PackRequest, Resumable, ensure_module_installed
from boosting_lab.runs.run import Run
from boosting_lab.runs.table_cache import TableCache
from boosting_lab.settings import Settings, get_fit_settings, parse_settings

__all__ = ["PackRequest", "Resumable", "Session"]

MAX_CACHED_RUNS = 2  # the displayed run, and the one that it is compared with


class Session(TableCache):
    def __init__(self) -> None:
        super().__init__()
        self._runs: list[Run] = []

    def load_dataset(self, settings: Settings, repeat: int = 0) -> Resumable[Dataset]:
        """The data for parsed settings. Each `repeat` above 0 is a fresh sample or split."""
        name = settings["data"]
        if not is_generated(name):
            yield from ensure_module_installed("boosting_lab.runs.tables")
            # Imported lazily, so that start-up does not load the table reader.
            from boosting_lab.runs.tables import load_table_dataset

            return (yield from load_table_dataset(self, settings, repeat))
        parameters = {key: settings[key] for key in ("points", "noise", "rotation", "seed")}
        sample = generate_dataset(name, **parameters, repeat=repeat)
        return apply_edits(sample, parse_edits(settings["edits"], settings["task"]))

    def start_run(self, settings: Settings) -> Resumable[Run]:
        """Create and cache a run of these parsed settings, with no rounds fitted."""
        self.evict_large_runs()
        dataset = yield from self.load_dataset(settings)
        estimated_bytes = 0.0
        if len(dataset.train):
            row_count = len(dataset.train) + len(dataset.test)
            estimated_bytes = yield from check_fit_memory(
                build_problem(dataset), build_recipe(settings, dataset), row_count
            )
        fit_settings = get_fit_settings(settings)
        other_runs = [run for run in self._runs if get_fit_settings(run.settings) != fit_settings]
        self._runs = [Run(settings, dataset), *other_runs][:MAX_CACHED_RUNS]
        self._runs[0].memory.estimated_bytes = estimated_bytes
        return self._runs[0]

    def evict_large_runs(self) -> None:
        """Evict large runs before more is allocated. `load_run` refits them on demand."""
        run_count = len(self._runs)
        self._runs = [
            run for run in self._runs if run.memory.used_bytes + run.X.nbytes <= MAX_SMALL_RUN_BYTES
        ]
        if len(self._runs) < run_count:
            gc.collect()  # a cancelled run stays alive in a reference cycle

    def load_run(self, request: Settings, rounds: int | None = None) -> Resumable[Run]:
        """The run of the page's settings, fitted to its end or at least as far as `rounds`."""
        settings = parse_settings(request)
        fit_settings = get_fit_settings(settings)
        run = next(
            (run for run in self._runs if get_fit_settings(run.settings) == fit_settings), None
        )
        if run is None:
            run = yield from self.start_run(settings)
        self._runs.sort(key=lambda other: other is not run)
        while not run.is_done and (rounds is None or run.round_count < rounds):
            if not run.is_streaming:
                run.advance_fit()
            yield None
        return run
