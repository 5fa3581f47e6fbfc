"""The postMessage API, from a page on another site."""

import pytest
from playwright.sync_api import expect

from tests.browser.share.host import RECORD_REPLIES_SCRIPT, build_spacer
from tests.engine.settings.stored import run_settings

DONE, ERROR = "boosting-lab:done", "boosting-lab:error"


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "forest", "data": "circles", "trees": 12},
        {"v": "1", "data": "chirp", "trees": "9", "rate": "0.5", "newton": False},
    ],
)
def test_the_reply_has_the_engines_errors_from_round_one_and_comes_once_drawn(host, settings):
    reply = host.set_settings(reset=True, **settings)
    assert host.lab.locator("html").get_attribute("data-run") == "done"
    assert host.lab.locator("[data-figure=round]").inner_text() == str(settings["trees"])
    assert reply["type"] == DONE
    assert reply["settings"]["data"] == settings["data"]
    assert reply["settings"]["embed"] is True
    scores = run_settings(settings).scores
    for sample in ("train", "test"):
        assert len(reply[sample]) == int(settings["trees"])
        assert reply[sample] == pytest.approx(scores.get_curve(sample)[1:].tolist())


def test_a_set_changes_only_its_keys_and_its_reply_can_be_sent_back(host):
    host.set_settings(reset=True, method="adaboost", trees=5, depth=2, edits="5000_1_1_0")
    first = host.set_settings(trees=6, depth=None)
    expected = {"method": "adaboost", "trees": 6, "depth": 1, "edits": "5000_1_1_0"}
    assert first["settings"].items() >= expected.items()
    other = host.set_settings(data="wave")["settings"]
    assert (other["task"], other["edits"], other["trees"]) == ("regression", "", 6)
    assert host.set_settings(**first["settings"]) == first


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"trees": 9, "depth": 99}, "“depth” must be a whole number from 1 to 20"),
        ({"tress": 9}, "“tress” is not a setting"),
        ({"trees": [9]}, "“trees” must be text, a number"),
        ({"hide": "everything"}, "“everything”"),
        ({"v": 3}, "newer"),
        ("trees=9", "must be an object"),
        (None, "must be an object"),
    ],
)
def test_a_bad_set_is_refused_whole_and_says_why(host, settings, cause):
    before = host.set_settings(reset=True, trees=3)
    (reply,) = host.post_messages({"settings": settings})
    assert reply["type"] == ERROR
    assert cause in reply["message"]
    assert host.set_settings() == before


def test_each_set_in_a_burst_gets_one_reply_and_a_refused_one_cancels_nothing(host):
    host.set_settings(reset=True, trees=3)
    burst = [
        {"trees": 1000, "points": 3000},
        {"trees": 4, "points": 50},
        {"depth": 0},
        {"round": 2},
    ]
    replies = host.post_messages(
        *({"id": i, "settings": settings} for i, settings in enumerate(burst))
    )
    slow, quick, bad, view = sorted(replies, key=lambda reply: reply["id"])
    assert (slow["type"], slow["superseded"]) == (ERROR, True)
    assert (bad["type"], bad["superseded"]) == (ERROR, False)
    assert quick["type"] == view["type"] == DONE
    assert len(quick["test"]) == 4
    assert host.lab.locator("[data-figure=round]").inner_text() == "2"
    host.set_settings()
    assert host.page.evaluate("replies.flatMap((reply) => reply.id ?? []).sort()") == [0, 1, 2, 3]


def test_only_the_sender_is_answered_and_other_messages_are_ignored(host):
    reply_count = host.page.evaluate("replies.length")
    # A sandboxed widget has no origin to name, like a page opened from a file.
    widget = RECORD_REPLIES_SCRIPT + (
        "<script>for (const data of [null, 'hello', { type: 'other' },"
        "{ type: 'boosting-lab:set', settings: { trees: 2 } }])"
        "parent.frames[0].postMessage(data, '*')</script>"
    )
    host.page.evaluate(
        """(srcdoc) => document.body.append(Object.assign(document.createElement("iframe"),
           { srcdoc, name: "widget", sandbox: "allow-scripts" }))""",
        widget,
    )
    frame = host.page.locator("[name=widget]").element_handle().content_frame()
    frame.wait_for_function("window.replies?.length", polling=50)
    host.set_settings()
    assert [reply["type"] for reply in frame.evaluate("replies")] == [DONE]
    assert host.page.evaluate("replies.length") == reply_count + 1


def test_nothing_of_a_table_that_the_user_loaded_is_sent_to_the_host(host):
    host.set_settings(reset=True, trees=3)
    rows = "".join(f"{i},{i % 7},{'yes' if i > 20 else 'no'}\n" for i in range(40))
    file = {"name": "private.csv", "mimeType": "text/csv", "buffer": f"a,b,ill\n{rows}".encode()}
    host.lab.get_by_role("button", name="Open a file…").click()
    host.lab.locator("[data-table-file]").set_input_files(file)
    host.lab.get_by_role("button", name="Use this table").click()
    host.wait_until_idle()
    for reply in host.post_messages({"settings": {}}, {"settings": {"data": "table", "target": 1}}):
        assert set(reply) == {"type", "message", "superseded"}
        assert "own table" in reply["message"]
    assert "not a setting" in host.set_settings(table="1")["message"]
    assert host.set_settings(data="moons")["type"] == DONE
    assert "own table" in host.set_settings(data="table")["message"]


def test_a_lab_that_is_off_screen_and_still_loading_answers_too(new_host):
    host, pending_routes = new_host(), []
    host.page.route("**/assets/main-*.js", lambda route: pending_routes.append(route))
    host.open(build_spacer(3000), host.build_iframe(), wait_until="domcontentloaded")
    expect(host.lab.locator("script[type=module]")).to_be_attached()
    root = host.lab.locator("html")
    root.evaluate("(root) => addEventListener('message', () => { root.dataset.received = 'yes' })")
    host.page.evaluate(
        "frames[0].postMessage({ type: 'boosting-lab:set', settings: { trees: 7 } }, '*')"
    )
    expect(root).to_have_attribute("data-received", "yes")
    while not pending_routes:
        host.page.wait_for_timeout(10)  # routes are called only while Playwright waits
    pending_routes[0].continue_()
    host.page.wait_for_function("replies.length")
    assert [len(reply["train"]) for reply in host.page.evaluate("replies")] == [7]


def test_a_lab_whose_engine_cannot_start_answers_with_the_reason(new_host):
    host = new_host()
    broken = {"body": "postMessage({ type: 'failed', message: 'no memory' })"}
    host.page.route(
        "**/assets/worker-*.js",
        lambda route: route.fulfill(content_type="text/javascript", **broken),
    )
    reply = host.open(host.build_iframe()).set_settings(trees=3)
    assert (reply["type"], reply["message"]) == (ERROR, "The engine stopped: no memory")
