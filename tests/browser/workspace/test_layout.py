"""Every link opens what it names, within the viewport, in each layout of the page."""

import pytest
from playwright.sync_api import expect

from boosting_lab.settings import SCHEMA
from boosting_lab.settings.embed import PARTS
from tests.browser.conftest import LAPTOP
from tests.browser.pages.lab_page import STAGE_BY_PANEL_LABEL, LabPage

SMALL_RUN = {"method": "tree", "depth": 2, "points": 40}
MULTI_MAP_PANELS = ("compare", "luck", "exercises")
PHONE = {"width": 390, "height": 844}
PROJECTOR = {"width": 1280, "height": 720}
LAYOUTS = {
    "columns": (LAPTOP, {}),
    "split": ({"width": 800, "height": 640}, {"embed": 1}),
    "stacked": (PHONE, {}),
}
PART_SELECTORS = {
    "data": ".thumbnails",
    "method": ".method-picker",
    "settings": "[aria-label='Depth slider']",
    "tools": ".tools",
    "transport": ".playback-controls",
    "curves": ".curves",
    "panels": ".stage-nav",
    "strip": ".strip",
}

MEASURE_OVERFLOW_SCRIPT = """() => {
  const { scrollWidth, scrollHeight } = document.documentElement;
  return [scrollWidth - innerWidth, scrollHeight - innerHeight];
}"""

# Records the size in CSS pixels of each text that is drawn on a canvas of the page.
RECORD_CANVAS_TEXT_SCRIPT = """{
  window.canvasTexts = [];
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...position) {
    const { a, b } = this.getTransform();
    const size = (this.font.match(/([\\d.]+)px/)[1] * Math.hypot(a, b)) / devicePixelRatio;
    if (this.canvas.isConnected) canvasTexts.push([text, size]);
    fillText.call(this, text, ...position);
  };
}"""

# A formula counts at its base size: its subscripts and fractions are smaller by convention.
LIST_TEXT_SIZES_SCRIPT = """() => {
  const texts = canvasTexts.splice(0);
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { data, parentElement } = walker.currentNode;
    const element = parentElement.closest("select") ?? parentElement;
    if (!data.trim() || !element.checkVisibility() || element.closest(".visually-hidden")) continue;
    texts.push([data, parseFloat(getComputedStyle(element).fontSize)]);
  }
  return texts;
}"""


@pytest.fixture(scope="module")
def shared_lab(open_monitored_page, site_url):
    with open_monitored_page() as page:
        page.add_init_script(RECORD_CANVAS_TEXT_SCRIPT)
        yield LabPage(page, site_url)


@pytest.fixture
def lab(shared_lab):
    shared_lab.page.set_viewport_size(LAPTOP)
    return shared_lab


def test_a_first_visit_leads_from_the_invitation_to_help_and_through_the_stages(lab):
    invitation = lab.open().get_button("Draw the first split yourself")
    expect(invitation).to_be_in_viewport(ratio=1)
    expect(lab.get_button("Play")).to_be_in_viewport(ratio=1)
    invitation.click()
    assert lab.wait_until_idle().get_link_settings()["method"] == "tree"
    expect(lab.page.locator(".panel")).to_have_attribute("aria-label", "By hand")
    expect(invitation).to_have_count(0)

    help_text = SCHEMA["depth"].help
    expect(lab.page.get_by_label("Depth", exact=True)).to_have_accessible_description(help_text)
    expect(lab.page.get_by_text(help_text)).to_be_hidden()
    expect(lab.click_button("Method help").page.get_by_text(help_text)).to_be_visible()

    lab.open_learn().click_button("Code").click_button("Build")
    expect(lab.page.locator(".panel")).to_have_attribute("aria-label", "By hand")
    expect(lab.page.locator(".rail-learn")).to_be_visible()

    # A stage that has not been used opens on its first panel.
    lab.click_button("Bagging").click_button("Tune")
    expect(lab.page.locator(".panel")).to_have_attribute("aria-label", "Validate")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_panel_and_guide_value_opens_in_the_viewport_beside_a_map_of_one_size(lab, layout):
    viewport, settings = LAYOUTS[layout]
    page = lab.page
    page.set_viewport_size(viewport)
    expected_size = lab.open(**SMALL_RUN, **settings).get_map_frame()[2:]
    for option in SCHEMA["panel"].options:
        lab.open(panel=option.value, **SMALL_RUN, **settings)
        panel = page.locator(".panel")
        expect(panel).to_have_attribute("aria-label", option.label)
        expect(panel).to_be_in_viewport(ratio=0.99)
        assert panel.inner_text().strip(), option.value
        selected_stage = page.locator(".stage-nav [aria-pressed=true]")
        expect(selected_stage).to_have_text(STAGE_BY_PANEL_LABEL[option.label])
        assert page.evaluate(MEASURE_OVERFLOW_SCRIPT) == [0, 0]
        if option.value not in MULTI_MAP_PANELS:
            assert lab.get_map_frame()[2:] == expected_size, option.value
    expect(page.locator("html")).to_have_attribute("data-layout", layout)
    for option in SCHEMA["guide"].options[1:]:
        lab.open(guide=option.value, **SMALL_RUN, **settings)
        expect(page.locator(".rail-learn")).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".rail-learn").get_by_role("combobox", name="Page")).to_have_value(
            option.value
        )
        expect(lab.map).to_be_in_viewport(ratio=0.99)
        assert lab.get_map_frame()[2:] == expected_size, option.value


def test_each_hide_value_removes_only_its_own_part(lab):
    for part in PARTS:
        page = lab.open(hide=part, **SMALL_RUN).page
        absent = [name for name in PARTS if not page.locator(PART_SELECTORS[name]).count()]
        assert absent == [part]
    lab.open(hide="panels", panel="code", **SMALL_RUN)
    expect(page.locator(".side .tabs button")).to_have_text(["Curves", "Code"])
    lab.open(hide=",".join(PARTS), **SMALL_RUN)
    expect(page.locator(".rail, .side")).to_have_count(0)
    expect(lab.map).to_be_in_viewport(ratio=0.99)


def test_a_presentation_has_a_600_px_map_and_18_px_text(lab):
    lab.page.set_viewport_size(PROJECTOR)
    links = [
        {"method": "adaboost", "test": 1},
        {"data": "three"},
        {"method": "bagging", "alone": 2},
        *({"panel": option.value, **SMALL_RUN} for option in SCHEMA["panel"].options),
    ]
    lab.open(present=1, trees=3)
    for seed, link in enumerate(links, start=2):  # a new seed redraws every canvas
        lab.page.evaluate("canvasTexts.length = 0")
        lab.open(present=1, trees=3, seed=seed, **link)
        assert lab.page.evaluate("canvasTexts.length"), link
        texts = lab.page.evaluate(LIST_TEXT_SIZES_SCRIPT)
        assert {text: size for text, size in texts if size < 17.99} == {}, link
        if link.get("panel") not in MULTI_MAP_PANELS:
            assert min(lab.get_map_frame()[2:]) >= 600, link
            expect(lab.map).to_be_in_viewport(ratio=0.99)


def test_a_presentation_starts_by_button_and_follows_the_keys_and_the_pointer(lab):
    keyboard = lab.open(trees=50, round=5, speed=1).click_button("Present").page.keyboard
    assert lab.get_link_settings()["present"] == "1"
    for key, expected_round in (("PageDown", "6"), ("ArrowRight", "7"), ("PageUp", "6")):
        keyboard.press(key)
        assert lab.wait_until_idle().get_figure("round") == expected_round
    for expected_label in ("Pause", "Play"):
        keyboard.press("Space")
        expect(lab.get_button(expected_label)).to_be_visible()
    _, x, y, _ = lab.tap(2, -1).get_link_settings()["edits"].split("_")
    assert (float(x), float(y)) == pytest.approx((2, -1), abs=0.02)
    keyboard.press("Escape")
    expect(lab.get_button("Present")).to_be_visible()
