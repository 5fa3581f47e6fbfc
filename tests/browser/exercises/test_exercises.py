"""A student solves an exercise, in the course and in a lesson."""

import pytest
from playwright.sync_api import expect

from boosting_lab.exercises.course import load_exercise
from tests.browser.accessibility.views import choose_file
from tests.browser.learn.test_homework import encode_source
from tests.browser.pages.editor import replace_code
from tests.browser.pages.lab_page import LabPage

LESSON = """
version = 2
id = "coding"
title = "Coding"
summary = "One exercise."
[[steps]]
kind = "exercise"
exercise = "gain"
setup = { method = "tree", points = 40 }
ask = "Write the gain."
"""


def run_code(lab, exercise, source):
    replace_code(lab.page, f"Your code for {exercise.title}", source)
    lab.click_button("Run")
    return lab.page.locator(".exercise-verdict")


def read_maps(page):
    script = "(canvases) => canvases.map((canvas) => canvas.toDataURL())"
    return page.locator(".exercises-maps canvas").evaluate_all(script)


def test_wrong_answer_is_shown_and_right_answer_draws_the_reference_map(lab):
    page = lab.open(panel="exercises", exercise="adaboost-step").page
    exercise = load_exercise("adaboost-step")
    verdict = run_code(lab, exercise, exercise.solution.replace("0.5 * ", ""))
    expect(verdict).to_contain_text("Alpha without the half")
    expect(verdict).to_contain_text("error = 0.25")
    student_map, reference_map = read_maps(page)
    assert student_map != reference_map
    lab.click_button("Go to round 1")
    expect(page.get_by_role("slider", name="Round")).to_have_value("1")

    expect(run_code(lab, exercise, exercise.solution)).to_contain_text("Right.")
    student_map, reference_map = read_maps(page)
    assert student_map == reference_map
    page.reload()
    expect(page.get_by_text("1 of 10 passed")).to_be_visible()
    expect(page.get_by_role("textbox", name=exercise.title)).to_contain_text("0.5 * np.log")


@pytest.mark.slow
def test_users_table_is_fitted_only_once_it_is_shared(lab):
    page = lab.open().page
    lab.click_button("Open a file…")
    choose_file(lab)
    lab.click_button("Use this table")
    lab.open_panel("Exercises")
    page.get_by_role("combobox", name="Exercise").select_option("gradient")
    exercise = load_exercise("gradient")
    expect(run_code(lab, exercise, exercise.solution)).to_contain_text("Right.")
    expect(page.locator(".exercises-maps canvas")).to_have_count(1)
    page.get_by_role("checkbox", name="Let this code read my table").check()
    lab.click_button("Run")
    expect(page.locator(".exercises-maps canvas")).to_have_count(2)


@pytest.mark.slow
def test_lesson_step_passes_only_when_its_code_does(lab):
    page = lab.open(lesson="coding", source=encode_source(LESSON)).page
    exercise = load_exercise("gain")
    expect(run_code(lab, exercise, exercise.starter)).to_contain_text("returned None")
    expect(page.locator(".lesson-verdict")).to_have_count(0)
    lab.click_button("Write it beside the map")
    expect(page.get_by_text("This code is an answer")).to_be_visible()
    expect(run_code(lab, exercise, exercise.solution)).to_contain_text("Right.")
    expect(page.locator(".lesson-verdict")).to_have_text(["Right.", "Lesson complete"])
    expect(page.locator(".exercises-maps canvas")).to_have_count(2)


@pytest.mark.slow
def test_assignment_takes_practice_code_and_resumes_in_the_editor_on_a_phone(page, site_url):
    page.set_viewport_size({"width": 390, "height": 844})
    lab, exercise = LabPage(page, site_url), load_exercise("gini")
    lab.open(panel="exercises", exercise="gini")
    replace_code(page, exercise.title, "# practice")
    lab.open(lesson="week-1-trees", step=5)
    page.get_by_label("Your name or student number").fill("S 1")
    lab.click_button("Start")
    lab.click_button("Next question")
    expect(page.get_by_role("heading", name="Question 6")).to_be_in_viewport()
    lab.click_button("Use my code from Exercises")
    lab.click_button("Write it beside the map")
    lab.get_link_settings()  # waits for the address to be written
    page.reload()
    lab.wait_until_idle()
    assert lab.get_link_settings()["panel"] == "exercises"
    lab.click_button("Write it beside the map")
    expect(page.get_by_text("This code is an answer")).to_be_visible()
    expect(page.get_by_role("textbox", name=exercise.title)).to_have_text("# practice")
