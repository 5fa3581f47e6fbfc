"""A teacher writes an assignment, a student hands it in, and a host page hears the results."""

import base64
import re
import zlib
from pathlib import Path

from playwright.sync_api import expect

from boosting_lab.lessons import parse_lesson
from boosting_lab.lessons.marking import mark_submission
from boosting_lab.lessons.submission import compute_student_seed, parse_submission
from boosting_lab.runs.session import Session
from boosting_lab.utils.scheduling import run_to_completion
from tests.browser.pages.lab_page import TIMEOUT_MS, format_fragment

MARKUP = "<img src=x> & <b>bold</b>?"
QUIZ = """
version = 2
id = "quiz"
title = "Quiz"
summary = "One question."
[[steps]]
kind = "choice"
points = 2
setup = { method = "tree", points = 40 }
ask = "Is CART greedy?"
choices = [{ text = "Yes", correct = true }, { text = "No" }]
"""
HOST_SCRIPT = """(url) => {
  window.messages = [];
  addEventListener("message", ({ data }) => messages.push(data));
  document.body.append(Object.assign(document.createElement("iframe"), {
    src: url, width: 1200, height: 640,
  }));
}"""


def encode_source(text):
    return base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def click_button(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def download_text(page, button_name):
    with page.expect_download() as download:
        click_button(page, button_name)
    return Path(download.value.path()).read_text()


def add_step(lab, kind, question):
    click_button(lab.page, "Add step")
    click_button(lab.page, kind)
    lab.page.get_by_role("textbox", name="Question").fill(question)


def test_assignment_is_written_answered_and_marked(lab):
    page = lab.open(guide="author", method="tree", depth=2, points=60, seed=5).page
    page.get_by_label("Title").fill("Week 1")
    page.get_by_label("Summary").fill("Trees.")
    add_step(lab, "Number", "What is {test_eror}?")
    expect(page.locator(".author-steps li")).to_contain_text("“test_eror”, which is not a figure")
    expect(lab.get_button("Copy link")).to_be_disabled()
    page.get_by_role("textbox", name="Question").fill("What is the test error?")
    expect(page.get_by_label("Computed number")).to_contain_text("train_rows = 60")
    add_step(lab, "Free text", MARKUP)
    add_step(lab, "Goal", "Fit every training point.")
    page.get_by_label("Add a condition").select_option("train_error")
    page.get_by_role("textbox", name="Condition 1").fill("train_error == 0")
    click_button(page, "Move step 3 up")
    click_button(page, "Delete step 1")
    click_button(page, "Undo the last edit of the lesson")
    source = download_text(page, "Save file")
    click_button(page, "Copy link")
    page.goto(page.get_by_label("Link to the lesson").input_value())

    card = page.locator(".assignment")
    card.get_by_label("Your name or student number").fill("S 17")
    click_button(card, "Start")
    answer = card.get_by_role("textbox", name="Answer")
    expect(answer).to_be_enabled()
    lab.wait_until_idle()
    answer.fill(page.locator(".panel").inner_text().split("%")[1].split()[-1])
    expect(card.get_by_role("button", name="Check")).to_have_count(0)
    page.get_by_role("button", name="Settings", exact=True).click()
    lab.get_button("New sample").click()
    page.locator(".rail").get_by_role("button", name="Learn", exact=True).click()
    expect(answer).to_be_disabled()
    click_button(card, "Put it back")
    click_button(card, "Next question")
    card.get_by_role("spinbutton", name="Depth").fill("15")
    page.keyboard.press("Tab")
    expect(card).to_contain_text("Your answer is saved: Depth: 15")
    expect(page).to_have_url(re.compile("depth=15"))
    page.goto(page.url.replace("depth=15", "depth=3"))  # an older link to the same step
    expect(card.get_by_role("spinbutton", name="Depth")).to_have_value("15")
    click_button(card, "Next question")
    expect(card).to_contain_text(MARKUP)
    card.get_by_role("textbox", name="Your answer").fill("Because.")
    page.reload()
    lab.wait_until_idle()
    click_button(card, "Change name")
    card.get_by_label("Your name or student number").fill("s17")
    click_button(card, "Continue")
    expect(card.get_by_role("textbox", name="Your answer")).to_have_value("Because.")

    lesson = parse_lesson("week-1.toml", source)
    submission = parse_submission(download_text(page, "Save file to hand in"))
    marked = run_to_completion(mark_submission(Session(), lesson, submission))
    assert [mark.status for mark in marked.marks] == ["correct", "correct", "unmarked"]
    assert not marked.is_other_revision
    assert f"seed={compute_student_seed(lesson.name, 'S 17')}" in page.url


def test_truncated_or_newer_lesson_link_is_refused_with_the_cause(lab):
    lab.open(lesson="quiz", source=encode_source(QUIZ)[:-6])
    expect(lab.page.locator(".lesson")).to_contain_text("truncated or damaged")
    lab.open(lesson="quiz", source=encode_source(QUIZ.replace("version = 2", "version = 3")))
    expect(lab.page.locator(".lesson")).to_contain_text("newer Boosting Lab")


def test_host_page_gets_results_and_gets_a_name_only_on_a_click(page, site_url):
    def format_url(text):
        return site_url + format_fragment(lesson="quiz", source=encode_source(text), embed=1)

    page.route("**/host.html", lambda route: route.fulfill(content_type="text/html", body="<p>"))
    page.goto(site_url + "host.html")
    page.evaluate(HOST_SCRIPT, format_url(QUIZ))
    card = page.frame_locator("iframe").locator(".lesson")
    card.get_by_label("Yes").check(timeout=TIMEOUT_MS)
    click_button(card, "Check")
    expect(card).to_contain_text("Lesson complete")
    page.wait_for_function("messages.length")
    assert page.evaluate("messages.splice(0)") == [
        {
            "type": "boosting-lab:result",
            "lesson": "quiz",
            "assignment": False,
            "complete": True,
            "steps": [{"id": "1", "points": 2, "done": True}],
        }
    ]

    page.frames[1].goto(format_url("assignment = true" + QUIZ))
    card.get_by_label("Your name or student number").fill("S 18")
    click_button(card, "Start")
    page.evaluate("frames[0].postMessage({ type: 'boosting-lab:collect' }, location.origin)")
    click_button(card, "Save file to hand in")
    page.wait_for_function("messages.length")
    assert "S 18" not in str(page.evaluate("messages.splice(0)"))
    card.get_by_role("button", name="Send name and answers to http").click()
    page.wait_for_function("messages.length")
    assert parse_submission(page.evaluate("messages[0].text")).student == "S 18"
