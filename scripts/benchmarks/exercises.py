"""Each exercise's solution in Chromium, on the default data: from Run to the redrawn map."""

import statistics

from benchmarks.harness import Options
from benchmarks.lab_server import serve_lab
from benchmarks.sandbox import MEASURE_RUN_SCRIPT, WARM_UP_MS
from boosting_lab.exercises.course import EXERCISE_IDS, load_exercise

RUN_COUNT = 3


def run_benchmark(options: Options) -> None:
    script = MEASURE_RUN_SCRIPT.replace(".scratchpad", ".exercise")
    with serve_lab() as (server, browser):
        page = browser.new_page(service_workers="block")
        for exercise in map(load_exercise, EXERCISE_IDS):
            page.goto(f"{server.url}#panel=exercises&exercise={exercise.id}")
            page.get_by_role("textbox", name=exercise.title).fill(exercise.solution)
            times = []
            for _ in range(RUN_COUNT):
                page.wait_for_timeout(WARM_UP_MS)
                times.append(page.evaluate(script))
                page.get_by_text("your run matches the reference").wait_for()
            print(f"Run to redraw, {exercise.id}: {statistics.median(times):.0f} ms")
