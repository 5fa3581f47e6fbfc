"""`boosting-lab fit --leaderboard`: the page's leaderboard, on the training rows."""

from typing import Any

from boosting_lab.data.dataset import Dataset
from boosting_lab.model_selection.leaderboard import iterate_leaderboard
from boosting_lab.rpc.serialization import convert_to_json
from boosting_lab.runs.tuning_leaderboard import build_row, plan_leaderboard
from boosting_lab.settings import Settings
from boosting_lab.utils.parallel import distribute_tasks
from boosting_lab.utils.scheduling import run_to_completion


def build_leaderboard_report(settings: Settings, dataset: Dataset, n_jobs: int) -> dict[str, Any]:
    """The value of the JSON key `leaderboard`. An undefined score is None."""
    plan = plan_leaderboard(settings, dataset)
    search = iterate_leaderboard(plan.problem, plan.folds, plan.metric, plan.recipes[0])
    search = distribute_tasks(search, n_jobs)
    models = [
        {
            "name": row.name,
            "title": row.title,
            "mean": convert_to_json(row.mean),
            "standard_error": convert_to_json(row.standard_error),
            "settings": row.settings,
            "error": row.error_message,
        }
        for row in map(build_row, run_to_completion(search).entries)
    ]
    return {"metric": plan.metric.label, "folds": len(plan.folds), "models": models}


def format_leaderboard(report: dict[str, Any]) -> str:
    """A line for each model, best first, with the options that fit it."""
    lines = [f"Leaderboard: {report['metric']}, mean (standard error) of {report['folds']} folds"]
    for model in report["models"]:
        mean, spread = (
            "n/a" if model[key] is None else f"{model[key]:{precision}}"
            for key, precision in (("mean", "#.4g"), ("standard_error", ".2g"))
        )
        options = " ".join(f"--{key} {value}" for key, value in (model["settings"] or {}).items())
        score = f"{mean} ({spread})"
        lines.append(f"  {model['title']:<20} {score:<20} {model['error'] or options}".rstrip())
    return "\n".join(lines)
