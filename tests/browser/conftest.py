"""One build, one plain server and one Chromium for all the browser tests."""

from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from sitebuild.chromium import find_chromium
from sitebuild.static_server import StaticServer
from tests.browser.pages.lab_page import REPLY_GATE_SCRIPT, TIMEOUT_MS, LabPage

# Most pages close before V8's optimising compiler repays its cost, about 30% of their CPU time.
CHROMIUM_ARGS = ["--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"]
# No extra workers: on a busy machine they would start for small jobs. test_pool.py overrides this.
ONE_CORE_SCRIPT = """
Object.defineProperty(navigator, "hardwareConcurrency", { value: 1, configurable: true })"""
LAPTOP = {"width": 1366, "height": 768}

expect.set_options(timeout=TIMEOUT_MS)  # a busy machine is no reason to fail


@pytest.fixture(scope="session")
def server(site):
    with StaticServer(site) as server:
        yield server


@pytest.fixture(scope="session")
def site_url(server):
    """The lab's address, under a sub-path and ending in a slash."""
    return server.url


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_ARGS)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def open_monitored_page(browser, server):
    """`with open_monitored_page(**context_options) as page`, for fixtures that outlive one test.

    It fails on a console error, an uncaught exception or a request to an origin that is neither
    the server's nor in `origins`. They collect in `page.problems`: a test that causes one on
    purpose asserts on that list and clears it.
    """

    @contextmanager
    def open_monitored_page(origins=(), **options):
        options = {"viewport": LAPTOP, "service_workers": "block", **options}
        allowed_prefixes = (
            *(f"{origin}/" for origin in (server.origin, *origins)),
            "blob:",
            "data:",
        )
        problems = []

        def on_console(message):
            if message.type == "error":
                problems.append(f"console: {message.text} ({message.location['url']})")

        def on_request(request):
            if not request.url.startswith(allowed_prefixes):
                problems.append(f"request to another origin: {request.url}")

        with browser.new_context(**options) as context:
            context.set_default_timeout(TIMEOUT_MS)
            context.add_init_script(ONE_CORE_SCRIPT)
            context.on("console", on_console)
            context.on("request", on_request)
            context.on("weberror", lambda event: problems.append(f"uncaught: {event.error}"))
            page = context.new_page()
            page.problems = problems
            yield page
        assert problems == []

    return open_monitored_page


@pytest.fixture
def new_page(open_monitored_page):
    """Opens monitored pages, such as `new_page(viewport=..., has_touch=True)`, for one test."""
    with ExitStack() as pages:
        yield lambda **options: pages.enter_context(open_monitored_page(**options))


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def lab(open_monitored_page, site_url):
    """One running lab for a whole module, because starting Python takes a second or two."""
    with open_monitored_page() as page:
        page.add_init_script(REPLY_GATE_SCRIPT)
        yield LabPage(page, site_url)
