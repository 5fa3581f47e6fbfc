"""A smoke run in Firefox and WebKit: load, fit, scrub, and reload with the server stopped."""

import pytest
from selenium.common import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from sitebuild.static_server import StaticServer
from tests.browser.pages.lab_page import TIMEOUT_MS, LabPage, format_fragment
from tests.browser.platform.other_browsers import start_firefox, start_webkit

SETTINGS = {"method": "forest", "data": "spiral", "trees": 12, "seed": 4}
READ_CANVAS_SCRIPT = "return document.querySelector('.map canvas').toDataURL()"


@pytest.fixture(scope="module")
def in_chromium(open_monitored_page, site_url):
    with open_monitored_page() as page:
        return LabPage(page, site_url).open(**SETTINGS).get_figure("test")


@pytest.mark.slow
@pytest.mark.parametrize("start", [start_firefox, start_webkit])
def test_the_lab_fits_scrubs_and_reloads_offline(start, site, request):
    with start() as driver, StaticServer(site) as host:
        waiter = WebDriverWait(driver, TIMEOUT_MS / 1000, 0.1, [WebDriverException])

        def find_element(selector):
            return waiter.until(lambda _: driver.find_element("css selector", selector))

        def get_figure(name):
            find_element("html[data-engine=ready][data-run=done]")
            return find_element(f"[data-figure={name}]").get_attribute("textContent")

        driver.set_window_size(1366, 868)
        driver.get(host.url + format_fragment(**SETTINGS))
        assert get_figure("test") == request.getfixturevalue("in_chromium")

        picture = driver.execute_script(READ_CANVAS_SCRIPT)
        find_element(".playback-controls input[type=range]").send_keys(Keys.LEFT * 9)
        waiter.until(lambda _: "round=3" in driver.current_url)
        assert driver.execute_script(READ_CANVAS_SCRIPT) != picture
        error_at_round_3 = get_figure("test")

        find_element("[data-offline=ready]")
        host.stop()
        # Not driver.refresh(): in Firefox that is a forced reload, which skips service workers.
        driver.execute_script("document.body.id = 'old'; location.reload()")
        find_element("body:not(#old)")
        assert get_figure("test") == error_at_round_3
        assert get_figure("round") == "3"
