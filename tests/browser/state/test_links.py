import pytest
from playwright.sync_api import expect

from tests.browser.pages.lab_page import LabPage


def test_a_reload_restores_the_settings_the_edits_and_the_round(lab):
    lab.open().click_button("Circles").click_button("AdaBoost").enter_value("Depth", 2).tap(
        0, 2.8
    ).click_button("Step back")
    lab.page.get_by_label("Test points").check()

    def get_view():
        return (
            lab.wait_until_idle().get_link_settings(),
            lab.get_figure("round"),
            lab.map.evaluate("c => c.toDataURL()"),
        )

    before = get_view()
    assert set(before[0]) == {"v", "task", "data", "method", "depth", "edits", "round", "test"}
    lab.page.reload()
    assert get_view() == before


@pytest.mark.parametrize(
    ("key", "value"),
    [("trees", "many"), ("points", 9e9), ("method", "magic"), ("edits", "<b>"), ("tress", 5)],
)
def test_a_bad_key_is_named_and_the_rest_of_the_link_opens(lab, key, value):
    lab.open(data="circles", **{key: value})
    expect(lab.page.get_by_role("alert")).to_contain_text(f"“{key}”")
    expect(lab.page.get_by_role("heading", name="on Circles, 100 trees")).to_be_visible()


def test_a_typed_value_out_of_range_changes_nothing(lab):
    lab.open(trees=7).enter_value("Trees", 5001)
    assert lab.get_link_settings()["trees"] == "7"
    expect(lab.page.get_by_label("Trees", exact=True)).to_have_value("7")


def test_the_address_catches_up_after_more_changes_than_a_browser_would_record(lab):
    forward = lab.open(round=1).get_button("Step forward")
    forward.evaluate("(button) => { for (let i = 0; i < 40; i++) button.click() }")
    assert lab.get_link_settings()["round"] == "41"


def test_a_link_opens_though_a_late_write_has_put_the_old_one_back(lab):
    lab.open(trees=3).page.evaluate("""() => new Promise((heard) => {
      const old = location.hash;
      addEventListener("hashchange", () => heard());
      location.hash = "v=1&trees=4";
      history.replaceState(null, "", old);
    })""")
    assert (lab.wait_until_idle().get_figure("round"), lab.get_link_settings()["trees"]) == (
        "4",
        "4",
    )


def test_the_address_is_written_by_the_time_that_a_run_is_done(page, site_url):
    # A new page, because the tests above have used up the shared one's allowance of writes.
    written = (
        LabPage(page, site_url)
        .open(seed=1)
        .get_button("New sample")
        .evaluate("""(button) => new Promise((seen) => {
      const html = document.documentElement;
      const look = () => html.dataset.run === "done" && seen(location.hash);
      new MutationObserver(look).observe(html, { attributeFilter: ["data-run"] });
      button.click();
    })""")
    )
    assert "seed=2" in written
