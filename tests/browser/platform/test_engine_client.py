"""Streaming, cancelling, and an engine that fails."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages.lab_page import PASTE_LINK_SCRIPT, LabPage, format_fragment

SLOW_SETTINGS = {"method": "bagging", "trees": 1000, "depth": 14, "points": 5000, "data": "blobs"}
START_ATTEMPT_COUNT = 3  # to start the engine, before the page leaves it to the user


def test_a_long_run_is_drawn_as_it_arrives_and_a_new_setting_cancels_it(lab):
    with lab.open().hold_replies(after_text="Bagging on Noisy blobs"):
        lab.page.evaluate(PASTE_LINK_SCRIPT, format_fragment(**SLOW_SETTINGS))
        lab.wait_for_held_reply()
        assert 0 < int(lab.get_figure("round")) < 1000
        titles = lab.record_texts(".stage-header h2")
        lab.page.evaluate(PASTE_LINK_SCRIPT, format_fragment(data="xor", trees=5))
    # Jobs run round-robin, so an uncancelled run would send another snapshot before this reply.
    lab.wait_until_idle().click_button("Ledger")
    old, *new = titles()
    assert old.startswith("Bagging on Noisy blobs")
    assert new[-1] == "Gradient boosting on XOR, 5 trees"
    assert all("on XOR" in title for title in new)


def test_a_dead_engine_is_reported_and_restarted_with_nothing_lost(lab):
    before = lab.open(edits="5000_1_1_1", trees=9).get_link_settings()
    with lab.hold_replies():
        lab.page.workers[0].evaluate("setTimeout(() => { throw new Error('out of memory') })")
        expect(lab.page.get_by_role("alert")).to_contain_text("out of memory")
        lab.get_button("Forest").click()
    assert lab.wait_until_idle().get_link_settings() == {**before, "method": "forest"}
    expect(lab.page.get_by_role("heading", name="Random forest on Moons, 9 trees")).to_be_visible()
    expect(lab.page.get_by_role("alert")).to_be_empty()


@pytest.mark.slow
def test_an_engine_that_cannot_load_says_why_and_can_be_restarted(page, site_url):
    workers = []
    page.on("worker", lambda worker: workers.append(worker))
    page.context.route("**/*.wasm", lambda route: route.fulfill(status=503))
    page.goto(site_url + format_fragment(data="spiral"))
    while len(workers) < START_ATTEMPT_COUNT:
        page.wait_for_event("worker")
    expect(page.locator("html")).to_have_attribute("data-engine", "failed")
    expect(page.get_by_role("alert")).to_contain_text("wasm could not be downloaded")
    page.context.unroute("**/*.wasm")
    LabPage(page, site_url).click_button("Restart it")
    expect(page.get_by_role("heading", name="on Spiral")).to_be_visible()
    assert all("503" in problem for problem in page.problems)
    page.problems.clear()
