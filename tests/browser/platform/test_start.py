"""What is downloaded before the first picture and before Python, and what a failure says."""

import pytest
from playwright.sync_api import expect

from benchmarks.startup import measure_first_picture_bytes, measure_gzipped_size
from sitebuild.static_server import StaticServer
from tests.browser.pages.lab_page import PASTE_LINK_SCRIPT, LabPage, format_fragment

BLANK_PAGE = '<link rel="icon" href="data:,">'
# Starts the worker with no page around it, and gathers its messages up to the last.
START_WORKER = """url => new Promise((resolve) => {
  const messages = [];
  const worker = new Worker(url, { type: "module" });
  worker.postMessage("start");
  worker.onmessage = ({ data }) => {
    messages.push(data);
    if (data.type !== "progress") resolve(messages);
  };
})"""
MAIN_HAS_RUN = """async () => {
  while (window.earlyMessages) await new Promise((resolve) => setTimeout(resolve, 10));
}"""


def start_worker(page, site, site_url):
    page.route("**/blank", lambda route: route.fulfill(content_type="text/html", body=BLANK_PAGE))
    page.goto(site_url + "blank")
    return page.evaluate(START_WORKER, f"assets/{next(site.glob('assets/worker-*.js')).name}")


def test_the_first_picture_takes_at_most_250_kb(page, site, site_url):
    assert measure_first_picture_bytes(page, site, site_url) <= 250_000


def test_python_is_not_downloaded_until_the_first_picture_has_been(new_page, site):
    with StaticServer(site) as host:
        page, held = new_page(origins=[host.origin]), []
        page.route("**/opening-*", lambda route: held.append(route))
        with page.expect_worker() as made:
            page.goto(host.url, wait_until="domcontentloaded")
        page.evaluate(MAIN_HAS_RUN)
        made.value.evaluate("new Promise((resolve) => setTimeout(resolve))")
        assert not any(name.endswith((".wasm", ".pack")) for name in host.requested_paths)
        wait_for_first_route(held, page).continue_()
        page.wait_for_selector("html[data-engine=ready]")
        assert page.workers == [made.value]


def wait_for_first_route(routes, page):
    while not routes:
        page.wait_for_timeout(10)  # handlers run only during a call to Playwright
    return routes[0]


def test_the_engine_is_ready_within_8_5_mb(new_page, site):
    with StaticServer(site) as host:
        page = new_page(origins=[host.origin])
        page.goto(host.url)
        page.wait_for_selector("html[data-engine=ready]")
    assert any(name.endswith(".wasm") for name in host.requested_paths)
    assert len(host.requested_paths) == len(set(host.requested_paths))
    assert measure_gzipped_size(site, host.requested_paths) <= 8_500_000


def test_progress_follows_the_bytes_and_never_goes_back(page, site, site_url):
    *steps, last = start_worker(page, site, site_url)
    fractions = [step["fraction"] for step in steps]
    assert last["type"] == "ready"
    assert fractions == sorted(fractions)
    assert fractions[-1] == 1
    # "Starting Python" is reported only if the bytes counted add up to the size that was built.
    stages = list(dict.fromkeys(step["stage"] for step in steps))
    assert stages[:2] == ["Downloading Python", "Starting Python"]


@pytest.mark.parametrize(
    ("file", "answer", "reason"),
    [
        ("*.wasm", {"status": 404}, "pyodide.asm.wasm could not be downloaded"),
        ("*.wasm", {"body": "<html>Sign in to the Wi-Fi"}, "could not be compiled"),
        ("numpy-*.pack", {"status": 503}, ".pack could not be downloaded"),
        ("stdlib-*.pack", {"body": "cut short"}, ".pack could not be downloaded"),
        ("*.whl-*.pack", {"status": 404}, ".pack could not be downloaded"),
    ],
)
def test_a_failed_start_gives_a_reason_and_does_not_hang(
    page, site, site_url, file, answer, reason
):
    page.context.route(f"**/{file}", lambda route: route.fulfill(**answer))
    last = start_worker(page, site, site_url)[-1]
    assert last["type"] == "failed"
    assert reason in last["message"]
    page.close()
    page.problems.clear()  # the browser logs the refused file


def test_an_unsupported_browser_is_told_what_it_lacks(page, site_url):
    page.add_init_script("delete window.WebAssembly")
    page.goto(site_url)
    expect(page.get_by_role("alert")).to_contain_text("it lacks WebAssembly")
    expect(page.locator("html")).to_have_attribute("data-engine", "failed")
    answer = page.evaluate("""() => new Promise((resolve) => {
      addEventListener("message", ({ data }) => data.message && resolve(data));
      postMessage({ type: "boosting-lab:set", settings: {} });
    })""")
    assert answer["type"] == "boosting-lab:error"
    assert "WebAssembly" in answer["message"]


def test_a_page_whose_script_is_gone_says_to_reload(page, site_url):
    page.route("**/main-*.js", lambda route: route.fulfill(status=404))
    page.goto(site_url)
    expect(page.get_by_role("alert")).to_contain_text("reload the page")
    assert all("404" in problem for problem in page.problems)
    page.problems.clear()


@pytest.mark.slow
def test_the_opening_run_plays_before_python_and_equals_the_live_one(new_page, site_url):
    early, live = LabPage(new_page(), site_url), LabPage(new_page(), site_url)
    held = []
    early.page.context.route("**/*.wasm", lambda route: held.append(route))
    early.page.goto(site_url)
    early.page.wait_for_selector("html[data-engine=loading][data-run=done]")
    live.page.route("**/opening-*", lambda route: route.fulfill(body=""))
    live.open()

    seen = []
    for lab in (early, live):
        lab.page.evaluate("document.fonts.ready.then(() => {})")
        seen.append([view_after(lab, key) for key in ("Home", "ArrowRight", "PageUp", "End")])
    assert seen[0] == seen[1]
    assert len(set(seen[0])) == 4

    # A setting changed meanwhile applies once the engine is ready.
    early.page.evaluate(PASTE_LINK_SCRIPT, format_fragment(method="forest", trees=5))
    expect(early.page.locator("html[data-engine=loading][data-run=running]")).to_be_attached()
    wait_for_first_route(held, early.page).continue_()
    live.open(method="forest", trees=5)
    assert view_after(early.wait_until_idle(), "End") == view_after(live, "End")


def view_after(lab, key):
    """The figures, and a digest of the map, after a key is pressed on the round slider."""
    lab.page.locator(".playback-controls input[type=range]").press(key)
    lab.page.evaluate("new Promise((r) => requestAnimationFrame(() => requestAnimationFrame(r)))")
    picture = hash(lab.map.evaluate("canvas => canvas.toDataURL()"))
    return *map(lab.get_figure, ("round", "train", "test")), picture
