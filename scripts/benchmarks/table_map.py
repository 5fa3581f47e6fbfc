"""The time and size of a table's map, beside the time of the fit that it draws."""

from time import process_time

from boosting_lab.data import bundled, prepare
from boosting_lab.rendering.snapshot_builder import SnapshotBuilder
from boosting_lab.runs.run import Run
from boosting_lab.settings import parse_settings

CASES: tuple[dict[str, object], ...] = (
    {"data": "adult", "method": "forest", "trees": 20, "depth": 20},
    {"data": "adult", "method": "gradient"},
    {"data": "cancer", "method": "forest"},
    {"data": "diabetes", "method": "forest"},
    {"data": "diabetes", "method": "gradient"},
    {"data": "cancer", "method": "adaboost", "learner": "logistic", "trees": 10},
)


def main() -> None:
    for case in CASES:
        settings = parse_settings(case)
        dataset = prepare(bundled.load(settings["data"]))
        fit_timings, timings = [], []
        for _ in range(3):
            run, start_time = Run(settings, dataset), process_time()
            run.finish_fit()
            fit_timings.append(process_time() - start_time)
            run, start_time = Run(settings, dataset), process_time()
            batches = [snapshot.batch for snapshot in SnapshotBuilder(run).iterate_snapshots()]
            timings.append(process_time() - start_time)
        arrays = [a for b in batches for a in (b.boxes, b.box_values, b.ensemble_grid)]
        size = sum(array.nbytes for array in arrays if array is not None)
        sizes = f"map {size / 1e3:.0f} kB, model {run.memory.used_bytes / 1e3:.0f} kB"
        print(f"{case}: fit {min(fit_timings):.3f} s, with the map {min(timings):.3f} s, {sizes}")


if __name__ == "__main__":
    main()
