"""The time to mark one submission of a six-step assignment, on trees and on AdaBoost."""

import json
from pathlib import Path
from time import process_time

from boosting_lab.lessons import parse_lesson
from boosting_lab.lessons.marking import mark_submission
from boosting_lab.lessons.submission import parse_submission
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion

FIXTURE_DIRECTORY = Path(__file__).parents[2] / "tests/engine/lessons/version_2"
SUBMISSION_COUNT = 30
# The first step's model, and the depth with which the goal is answered.
CASES = {'method = "tree", depth = 2': 12, 'method = "adaboost", trees = 50, depth = 1': 3}


def main() -> None:
    source = (FIXTURE_DIRECTORY / "every-kind.toml").read_text()
    values = json.loads((FIXTURE_DIRECTORY / "submission.json").read_text())
    for model, depth in CASES.items():
        edited_source = source.replace('method = "tree", depth = 2', model)
        lesson = parse_lesson("a.toml", edited_source.replace("points = 100", "points = 300"))
        values["answers"]["fit"]["settings"]["depth"] = depth
        session, timings = Session(), []
        for number in range(SUBMISSION_COUNT):
            start_time = process_time()
            submission = parse_submission(json.dumps(values | {"student": str(number)}))
            run_to_completion(mark_submission(session, lesson, submission))
            timings.append(process_time() - start_time)
        print(f"{model}: median {1000 * sorted(timings)[SUBMISSION_COUNT // 2]:.0f} ms")


if __name__ == "__main__":
    main()
