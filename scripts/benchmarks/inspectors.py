"""From a click on an inspector's tab to the frame that shows all of it, in Chromium."""

import statistics
from collections.abc import Iterator

from playwright.sync_api import Browser, Page

from benchmarks.harness import Options, format_ms, print_table
from benchmarks.lab_server import serve_lab

CASES = {
    "300 points, gradient": "method=gradient",
    "300 points, AdaBoost": "method=adaboost",
    "300 points, forest": "method=forest",
    "2,000 points, bagging, depth 14": "method=bagging&points=2000&depth=14",
    "5,000 points, forest of 1,000, depth 14": "method=forest&points=5000&depth=14&trees=1000",
    "Cancer, AdaBoost": "data=cancer&method=adaboost",
    "Adult, gradient": "data=adult&method=gradient",
    "Adult, AdaBoost": "data=adult&method=adaboost",
    "Adult, forest": "data=adult&method=forest",
}
# The tab to click, and the ledger's page.
VIEWS = {
    "Ledger": ("Ledger", "sums"),
    "Rows": ("Ledger", "rows"),
    "Margins": ("Ledger", "margins"),
    "Tree": ("Tree", "sums"),
    "Point": ("Point", "sums"),
}
DONE = "html[data-engine=ready][data-run=done] [data-panel=curves]"
OPEN_TAB_SCRIPT = """async (name) => {
  const frame = () => new Promise(requestAnimationFrame);
  const tabs = [...document.querySelectorAll(".tabs button")];
  await frame();
  const start = performance.now();
  tabs.find((tab) => tab.textContent === name).click();
  do await frame(); while (!document.querySelector(".inspector[aria-busy=false] h2"));
  const seconds = (performance.now() - start) / 1000;
  tabs.find((tab) => tab.textContent === "Curves").click();
  return seconds;
}"""


def run_benchmark(options: Options) -> None:
    with serve_lab() as (server, browser):
        header = ["Case", "First after loading", *VIEWS]
        print_table("Opening an inspector, ms", header, generate_rows(browser, server.url, options))


def generate_rows(browser: Browser, url: str, options: Options) -> Iterator[list[str]]:
    for label, keys in CASES.items():
        if not options.matches_label(label):
            continue
        with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
            page = context.new_page()
            link = f"{url}#{keys}&seed={options.seed}"
            page.goto(link)
            page.wait_for_selector(DONE, timeout=600_000)
            page.wait_for_timeout(500)  # nobody clicks sooner
            cells = [label, format_ms(page.evaluate(OPEN_TAB_SCRIPT, "Ledger"))]
            link += f"&point=train_{_get_training_row_id(page)}"
            for tab, ledger in VIEWS.values():
                if ledger == "margins" and "adaboost" not in keys:
                    cells.append("")
                    continue
                page.goto(f"{link}&ledger={ledger}")
                page.wait_for_selector(DONE)
                seconds = [page.evaluate(OPEN_TAB_SCRIPT, tab) for _ in range(options.repeats)]
                cells.append(format_ms(statistics.median(seconds)))
            yield cells


def _get_training_row_id(page: Page) -> int:
    """The id of a row that is sure to be in the training set."""
    page.get_by_role("button", name="Ledger", exact=True).click()
    return int(page.inner_text(".inspector h2").rpartition(" ")[2]) - 1
