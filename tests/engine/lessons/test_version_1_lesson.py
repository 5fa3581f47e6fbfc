"""A version 1 lesson file renders as it did in the release that defined the format.

every-field.txt is the output of `render_lesson` at commit e935887. Do not regenerate it.
"""

import json
from dataclasses import astuple
from pathlib import Path

from boosting_lab.lessons import StepReview, build_lessons_json
from boosting_lab.rpc.handlers import lessons
from boosting_lab.runs.session import Session

FIXTURE_DIRECTORY = Path(__file__).parent / "version_1"
EDITS = "3_0.5_0.5_1~5000_-0.7_1_1~5001_-0.9_1.2_1~5002_-0.5_0.8_1"
# (step number, changes to the step's start settings, typed answer)
ATTEMPTS = [
    (1, {}, ""),
    (1, {"depth": 6, "noise": 0}, ""),
    (1, {"depth": 6}, ""),
    (1, {"depth": 6, "method": "bagging"}, ""),
    (2, {}, "3"),
    (2, {"edits": EDITS}, "2"),
    (2, {"edits": EDITS}, "3.4"),
    (3, {"panel": "compare"}, ""),
    (3, {"panel": "compare", "round": 2, "edits": EDITS}, ""),
]


def format_sentence(sentence):
    return "".join(p if isinstance(p, str) else f"[{p.value:.5g} {p.style}]" for p in sentence)


def format_review(review):
    yield (
        f"fixed {review.required_settings}, choices {review.choices}, label {review.answer_label}"
    )
    yield from map(
        format_sentence, filter(None, (review.question, review.instruction, review.hint))
    )
    if review.mark:
        shape, centres, radius = astuple(review.mark)
        yield f"{shape} of radius {radius} at {centres.size // 2} centres, sum {centres.sum():.5g}"
    if verdict := review.verdict:
        frequency = astuple(verdict.frequency)
        yield f"correct {verdict.is_correct} {verdict.correct_index}, often {frequency}"
        yield from map(format_sentence, (verdict.result, *verdict.explanation))


def render_lesson():
    files, session = json.loads(build_lessons_json([FIXTURE_DIRECTORY])), Session()
    outline = lessons.list_lessons(session, lessons.ListLessonsRequest(files)).lessons[-1]
    lines = [outline.name, outline.title, outline.summary]
    for number, changes, typed_answer in ATTEMPTS:
        step = outline.steps[number - 1]
        lines += ["", f"step {number} from {step.start} to {step.goal}, with {changes}"]
        settings = {**step.start, **changes}
        request = lessons.ReviewStepRequest(
            files, outline.name, number, settings, True, 1, typed_answer
        )
        replies = lessons.review_step(session, request)
        (review,) = (reply for reply in replies if isinstance(reply, StepReview))
        lines += format_review(review)
    return lines


def test_a_version_1_lesson_renders_as_it_did_when_released():
    expected = (FIXTURE_DIRECTORY / "every-field.txt").read_text(encoding="utf-8")
    assert render_lesson() == expected.splitlines()
