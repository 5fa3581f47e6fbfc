"""A student hands in an assignment, and the teacher marks the class's files."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from boosting_lab.exercises.course import load_exercise
from boosting_lab.lessons import load_lessons
from boosting_lab.lessons.submission import Submission, compute_student_seed, format_submission
from tests.browser.learn.test_homework import QUIZ, click_button, encode_source
from tests.browser.pages.lab_page import TIMEOUT_MS, LabPage

WEEK_1 = load_lessons()["week-1-trees"]
SOLUTION = load_exercise("gini").solution
FORMULA_NAME = '=HYPERLINK("x"), <b>李</b>'
DROP_SCRIPT = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def format_file(student, assignment=WEEK_1.name, **answers):
    return format_submission(Submission(assignment, WEEK_1.revision, student, answers))


def drop_archive(page, files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in files.items():
            archive.writestr(path, text)
    page.evaluate(DROP_SCRIPT, ["class.zip", list(content.getvalue())])


def download_file(page, button_name):
    with page.expect_download() as download:
        click_button(page, button_name)
    return Path(download.value.path()).read_bytes().decode("utf-8-sig")


def download_marks(page):
    rows = csv.DictReader(io.StringIO(download_file(page, "Download CSV"), newline=""))
    return {row["Student"]: row for row in rows}


def open_gradebook(lab, lesson=WEEK_1, **settings):
    page = lab.open(guide="gradebook", **settings).page
    page.get_by_label("Assignment", exact=True).select_option(f"On this site/{lesson.name}")
    expect(page.locator(".gradebook-picker select")).to_have_value(f"Opened before/{lesson.name}")
    return page


def get_cells(page, student):
    return page.get_by_role("row").filter(has_text=student).get_by_role("button")


def run_code(page):
    click_button(page, "Run the code")
    expect(page.locator(".gradebook-actions progress")).to_have_count(0, timeout=TIMEOUT_MS)


def test_handed_in_files_are_marked_reopened_and_exported(lab):
    page = lab.open(lesson=WEEK_1.name).page
    page.get_by_label("Your name or student number").fill("Zoë Li")
    click_button(page, "Start")
    click_button(page, "Question 2")
    page.locator(".assignment").get_by_role("spinbutton", name="Depth").fill("4")
    page.keyboard.press("Tab")
    page.wait_for_url("**depth=4**")
    lab.wait_until_idle()
    page.get_by_role("textbox", name="Test MSE").fill(lab.get_figure("test"))
    click_button(page, "Question 7")
    page.get_by_role("textbox", name="Your answer").fill('-1 "gain",\nat first')
    handed_in = download_file(page, "Save file to hand in")
    tree = {"settings": {"splits": "1_0~L2_0~R2_0"}}
    forged = json.loads(format_file(FORMULA_NAME, xor=tree, impurity={"code": SOLUTION}))
    forged["answers"]["error"] = {"number": "7", "status": "correct", "points": 1}

    open_gradebook(lab, method="bagging", trees=3)
    files = {
        "Li_1/renamed.txt": handed_in,
        "Li_2/empty.json": format_file("zoë li"),
        "other.json": json.dumps(forged),
        "cut.json": handed_in[:60],
        "week-2.json": format_file("S 2", "week-2-forests"),
    }
    drop_archive(page, files)
    rejected = page.get_by_role("region", name="Files left out")
    expect(rejected).to_contain_text("cut.json: The file is damaged", timeout=TIMEOUT_MS)
    expect(rejected).to_contain_text("week-2.json: The submission is for the assignment")
    expect(page.get_by_role("dialog")).to_have_count(1)
    expect(page.get_by_label("Li_2/empty.json")).to_be_checked()
    page.get_by_label("Li_1/renamed.txt").click()
    get_cells(page, "Zoë Li").nth(6).click()
    page.get_by_label("Your mark").fill("0.5")

    get_cells(page, FORMULA_NAME).nth(3).click()
    lab.click_button("Open in the lab")
    page.reload()
    lab.wait_until_idle()
    seed = compute_student_seed(WEEK_1.name, FORMULA_NAME)
    expected_settings = {"seed": str(seed), **tree["settings"]}
    assert lab.get_link_settings().items() >= expected_settings.items()
    lab.click_button("Back to the gradebook")
    page.wait_for_url("**method=bagging**")
    assert page.locator("iframe").count() == 0  # no sandbox has started
    assert download_marks(page)[f"'{FORMULA_NAME}"]["Total"] == ""
    run_code(page)

    marks = download_marks(page)
    student, forger = marks["Zoë Li"], marks[f"'{FORMULA_NAME}"]
    assert [student[key] for key in ("Total", "Q2", "Q7")] == ["1.5", "1", "0.5"]
    assert student["Q7 answer"] == '\'-1 "gain",\nat first'
    assert [forger[key] for key in ("Total", "Q2", "Q4", "Q6")] == ["4", "0", "2", "2"]
    page.once("dialog", lambda dialog: dialog.accept())
    click_button(page, "Clear")
    expect(page.get_by_text("Drop the class's files here", exact=True)).to_be_visible()


def test_assignment_is_opened_from_its_link(lab):
    page = lab.open(guide="gradebook").page
    click_button(page, "Use its link")
    page.get_by_label("The assignment's link").fill(f"{lab.url}#source={encode_source(QUIZ)}")
    click_button(page, "Open")
    expect(page.locator(".gradebook [role=alert]")).to_contain_text(
        "is a lesson, not an assignment"
    )
    source = encode_source("assignment = true" + QUIZ)
    page.get_by_label("The assignment's link").fill(f"{lab.url}#source={source}")
    click_button(page, "Open")
    expect(page.locator(".gradebook-picker select")).to_have_value("Opened before/quiz")
    drop_archive(page, {"a": format_file("S 1", "quiz", **{"1": {"choice": "Yes"}})})
    expect(get_cells(page, "S 1")).to_have_text(["2"])


@pytest.mark.slow
def test_failing_code_costs_only_its_own_mark_and_no_sandbox_costs_none(new_page, site_url):
    page = open_gradebook(LabPage(new_page(service_workers="block"), site_url))
    sources = {
        "A loop": "while True: pass",
        "B flood": "while True: print('x' * 1000)",
        "C memory": "blocks = []\nwhile True: blocks.append(bytes(10**8))",
        "D correct": SOLUTION,
    }
    choice = {"choice": WEEK_1.steps[2].choices[1].text}
    files = {
        name: format_file(name, greedy=choice, impurity={"code": code})
        for name, code in sources.items()
    }
    drop_archive(page, files)
    code_cells = page.locator("tbody td:nth-of-type(7)")
    expect(code_cells).to_have_text(["run"] * 4, timeout=TIMEOUT_MS)

    page.route("**/pyodide.asm.wasm", lambda route: route.abort())
    run_code(page)
    expect(page.locator(".gradebook [role=alert]")).to_contain_text("Python could not start")
    expect(code_cells).to_have_text(["run"] * 4)
    page.unroute("**/pyodide.asm.wasm")
    page.problems[:] = [text for text in page.problems if "pyodide.asm.wasm" not in text]

    click_button(page, "Run the code")
    click_button(page, "Stop")
    expect(code_cells).to_have_text(["run"] * 4)
    run_code(page)
    assert [row["Total"] for row in download_marks(page).values()] == ["1", "1", "1", "3"]

    code_cells.first.click()
    expect(page.locator(".gradebook-verdict")).to_contain_text("endless loop")
    click_button(page, "Open in the lab")
    expect(page.locator(".panel .cm-content")).to_have_text(sources["A loop"], timeout=TIMEOUT_MS)
