"""The user's work survives reloads, address edits and Back. Unit tests cover the logic."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages.lab_page import LabPage
from tests.browser.pages.lesson_card import LessonCardPage, add_class_b_points

CSV = "a,b,c,y\n" + "".join(
    f"{index % 7},{index % 5},{index % 11},{-200 if index % 9 == 0 else index % 7 + index / 100}\n"
    for index in range(60)
)
DENY_INDEXED_DB = """Object.defineProperty(window, "indexedDB", {
  get() { throw new DOMException("denied", "SecurityError"); } })"""


def choose_file(scope):
    scope.get_by_role("button", name="Open a file…").click()
    file = {"name": "air.csv", "mimeType": "text/csv", "buffer": CSV.encode()}
    scope.locator("[data-table-file]").last.set_input_files(file)
    expect(scope.locator(".table-actions[aria-busy=false]")).to_be_visible()


def test_a_table_survives_a_reload_an_address_edit_and_back_until_it_is_removed(page, site_url):
    lab = LabPage(page, site_url).open(trees=5)
    choose_file(page)
    page.get_by_text("How the file is read").click()
    page.get_by_label("Missing codes").fill("-200")
    page.get_by_label("Missing codes").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("7 rows")
    lab.click_button("Use this table")
    page.get_by_label("Map across").select_option(label="c")

    def get_view():
        return lab.wait_until_idle().get_figure("test"), page.get_by_label(
            "Map across"
        ).input_value()

    expected, link = get_view(), lab.get_link_settings()
    page.reload()
    assert get_view() == expected
    page.goto(page.url + "&test=1")
    expect(page.get_by_label("Test points")).to_be_checked()
    assert get_view() == expected
    page.goto(site_url + "#data=xor")
    expect(lab.get_button("XOR")).to_have_attribute("aria-pressed", "true")
    page.go_back()
    expect(page.locator(".table-target")).to_be_visible()
    assert get_view() == expected

    page.get_by_text("Your files in this browser (1)").click()
    lab.click_button("Remove air.csv")
    expect(page.get_by_text("air.csv")).to_have_count(0)
    expect(lab.open(**link).page.get_by_text("Your table is not open")).to_be_visible()


@pytest.mark.slow
def test_leaving_is_confirmed_when_a_table_cannot_be_stored(page, site_url):
    page.add_init_script(DENY_INDEXED_DB)
    lab = LabPage(page, site_url).open(trees=5)
    choose_file(page)
    expect(lab.click_button("Use this table").page.get_by_role("alert")).to_contain_text(
        "not be stored"
    )
    with page.expect_event("dialog") as event:
        page.evaluate("setTimeout(() => location.reload())")
    assert event.value.type == "beforeunload"
    event.value.dismiss()


@pytest.mark.slow
def test_edits_made_during_playback_and_their_undo_survive_a_reload(page, site_url):
    lab = LabPage(page, site_url).open(speed=1, edits="3")
    lab.click_button("Play").tap(2, 2).click_button("Moons")
    page.reload()
    edits = lab.wait_until_idle().get_link_settings()["edits"]
    assert edits.startswith("3~5000_")
    assert "edits" not in lab.click_button("Regression").get_link_settings()
    assert lab.click_button("Undo this change").get_link_settings()["edits"] == edits
    assert lab.click_button("Undo").get_link_settings()["edits"] == "3"


@pytest.mark.slow
def test_a_lesson_resumes_with_its_edits_and_own_work_survives_a_reload(page, site_url):
    lab, card = LabPage(page, site_url), LessonCardPage(LabPage(page, site_url))
    expected = lab.open(data="spiral", trees=7).get_figure("test")
    lab.click_button("Learn").page.get_by_role("link", name="Fool a forest").click()
    card.wait_for_phase("predict").click_button("Three to ten")
    add_class_b_points(lab)
    card.click_button("Check").wait_for_phase("passed")
    card.click_button("Lessons and guide")
    lab.click_button("Start with the guide").click_button("Show this: A deep tree")
    lab.click_button("Forest")
    page.reload()
    lab.wait_until_idle().page.get_by_role("combobox", name="Page").select_option("lessons")
    page.get_by_role("link", name="Fool a forest").click()
    expect(card.wait_for_phase("predict").root).to_contain_text("your 6 points")
    card.click_button("Close the card").click_button("Back to my work")
    assert lab.get_figure("test") == expected
