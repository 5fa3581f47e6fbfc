"""The gradebook in Chromium: 200 submissions of each week of the unit, each with its own code."""

import io
import time
import zipfile

from playwright.sync_api import Browser, Page

from benchmarks.harness import Options
from benchmarks.lab_server import serve_lab
from benchmarks.unit_answers import UNIT_NAMES, build_answers
from boosting_lab.exercises.course import load_exercise
from boosting_lab.lessons import Lesson, load_lessons
from boosting_lab.lessons.submission import Submission, format_submission
from boosting_lab.runs.session import Session

STUDENT_COUNT = 200
TIMEOUT_MS = 900_000


def build_class_archive(lesson: Lesson, student_count: int) -> bytes:
    session, content = Session(), io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(student_count):
            student = f"S {1000 + number}"
            answers = build_answers(session, lesson, student)
            for step in lesson.steps:
                if step.exercise:
                    code = f"{load_exercise(step.exercise).solution}\nSTUDENT = {number}\n"
                    answers[step.id] = {"code": code}
            submission = Submission(lesson.name, lesson.revision, student, answers)
            archive.writestr(f"{student}/work.json", format_submission(submission))
    return content.getvalue()


def read_clocks(browser: Browser) -> tuple[float, float]:
    """Return the wall time and the CPU time of all of the browser's processes, in seconds."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    return time.perf_counter(), sum(process["cpuTime"] for process in processes)


def measure_marking(browser: Browser, page: Page, lesson: Lesson, student_count: int) -> str:
    archive = build_class_archive(lesson, student_count)
    page.get_by_label("Assignment", exact=True).select_option(label=lesson.title)
    page.get_by_text("Drop the class's files here", exact=True).wait_for()
    start = read_clocks(browser)
    page.get_by_label("Submissions").set_input_files(
        {"name": "class.zip", "mimeType": "application/zip", "buffer": archive}
    )
    page.locator(".gradebook-actions .primary").click()
    page.locator(".gradebook-actions progress").wait_for(state="detached")
    end = read_clocks(browser)
    cells = [lesson.name, f"{end[0] - start[0]:.1f} s", f"{end[1] - start[1]:.1f} s"]
    cells.append(str(page.locator("[data-outcome=full]").count()))
    return f"| {' | '.join(cells)} of {student_count * (len(lesson.steps) - 1)} |"


def run_benchmark(options: Options) -> None:
    print("| Assignment | Time | CPU time | Correct |\n|---|---|---|---|")
    with serve_lab() as (server, browser):
        for name in UNIT_NAMES:
            page = browser.new_page(service_workers="block")
            page.set_default_timeout(TIMEOUT_MS)
            page.goto(f"{server.url}#guide=gradebook")
            print(measure_marking(browser, page, load_lessons()[name], STUDENT_COUNT), flush=True)
            page.close()
