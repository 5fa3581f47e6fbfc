"""Completes every lesson in the page with the lab's own controls."""

import pytest
from playwright.sync_api import expect

from boosting_lab.lessons import load_lessons
from tests.browser.pages.lesson_card import WALKTHROUGHS, LessonCardPage

# Between them: controls, typed answers, a drawn tree and a panel. Engine tests check every claim.
QUICK = ("weights", "by-hand", "greedy", "pruning")
READ_PROGRESS_SCRIPT = """() => JSON.parse(
  localStorage.getItem(`boosting-lab:lessons:${new URL(".", location.href).pathname}`) ?? "{}")"""


def test_there_is_a_walkthrough_for_every_lesson():
    lessons = [lesson for lesson in load_lessons().values() if not lesson.is_assignment]
    assert list(WALKTHROUGHS) == [lesson.name for lesson in lessons]


def test_a_step_is_passed_only_by_acting_and_then_answering_correctly(lab):
    card = LessonCardPage(lab).open("xor").click_button("Under 10%")
    assert card.check_and_get_hint() == "Set Trees to 50."
    card.enter_value("Trees", 50).click_button("Check").wait_for_phase("incorrect")
    assert "xor" not in lab.page.evaluate(READ_PROGRESS_SCRIPT)
    card.click_button("Over 35%").wait_for_phase("passed")
    assert "as you predicted" not in card.get_text()
    assert lab.page.evaluate(READ_PROGRESS_SCRIPT)["xor"] == [1]


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in WALKTHROUGHS],
)
def test_a_lesson_can_be_completed(lab, name):
    card = LessonCardPage(lab).open(name)
    steps = zip(load_lessons()[name].steps, WALKTHROUGHS[name], strict=True)
    for number, (step, (act, outcome)) in enumerate(steps, 1):
        if number > 1:
            card.click_button("Next step")
        card.click_button(outcome)
        act(lab)
        text = card.click_button("Check").wait_for_phase("passed").get_text()
        assert "–" not in text
        figure = lab.page.locator(".curves-panel [data-figure=test]")
        if "test_error" in step.result.names and figure.count():
            assert figure.inner_text() in text
    expect(card.root.get_by_text("Lesson complete")).to_be_visible()
    assert lab.page.evaluate(READ_PROGRESS_SCRIPT)[name] == list(range(1, number + 1))
