"""Figures of the five-row AdaBoost worksheet, which are the same for every run."""

from boosting_lab.inspection.rounds.worksheets import compute_adaboost_answers
from boosting_lab.lessons.figures.registry import Style, figure


def _register_answer(answer: str, style: Style) -> None:
    figure(style, name=f"sheet_{answer}")(lambda context: compute_adaboost_answers()[answer])


for _answer in (
    "error",
    "alpha",
    "updated_wrong",
    "updated_right",
    "total",
    "new_wrong",
    "new_right",
):
    _register_answer(_answer, "number")
for _answer in ("stump", "next_stump"):
    _register_answer(_answer, "word")
