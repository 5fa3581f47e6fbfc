"""The scratchpad in Chromium: from Run to the redrawn map, and the start of a new worker."""

import statistics

from benchmarks.harness import Options
from benchmarks.lab_server import serve_lab

RUN_COUNT = 9
WARM_UP_MS = 2000
MEASURE_RUN_SCRIPT = """async () => {
  const start = performance.now();
  document.querySelector(".scratchpad .primary").click();
  do await new Promise(requestAnimationFrame);
  while (document.querySelector(".scratchpad [aria-busy=true]"));
  return performance.now() - start;
}"""


def run_benchmark(options: Options) -> None:
    with serve_lab() as (server, browser):
        page = browser.new_page(service_workers="block")
        page.goto(f"{server.url}#panel=scratchpad")
        page.wait_for_selector("html[data-engine=ready][data-run=done] .scratchpad")
        page.evaluate(MEASURE_RUN_SCRIPT)
        for name, pause_ms in (("with a spare worker", WARM_UP_MS), ("with no spare worker", 0)):
            times = []
            for _ in range(RUN_COUNT):
                page.wait_for_timeout(pause_ms)
                times.append(page.evaluate(MEASURE_RUN_SCRIPT))
            page.get_by_text("Finished.").wait_for()
            print(f"Run to redraw, a forest of 10 trees, {name}: {statistics.median(times):.0f} ms")
