"""Each view is checked on a laptop in the light theme, and on a 360 px phone in the dark one."""

from urllib.parse import parse_qsl

import pytest
from playwright.sync_api import expect

from boosting_lab.settings import SCHEMA
from sitebuild.tools import NODE_MODULES
from tests.browser.accessibility.views import VIEWS
from tests.browser.pages.lab_page import LabPage

AXE_SOURCE = (NODE_MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8")
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# Every rule that axe-core runs by default, and those of WCAG 2.2.
FIND_VIOLATIONS = """async () => {
  const rules = { "target-size": { enabled: true } };
  const options = { rules, iframes: false, preload: false, resultTypes: ["violations"] };
  const { violations } = await axe.run(options);
  return violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map((node) => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary}`));
}"""

# A label counts as part of its control. A link within a sentence is exempt, as it is in WCAG.
FIND_SMALL_TARGETS = """() => {
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  const controls = scope.querySelectorAll("a, button, input, select, summary, [role=button]");
  const isLargeEnough = (element) => {
    const { width, height } = element.getBoundingClientRect();
    return Math.min(width, height) >= 43.5;
  };
  return [...controls]
    .filter((control) => control.checkVisibility() && !control.matches("p a, li a"))
    .filter((control) => ![control, ...(control.labels ?? [])].some(isLargeEnough))
    .map((control) => control.outerHTML.slice(0, 120));
}"""

# Wide tables and code may scroll within a region of their own. Nothing that holds them may.
FIND_OVERFLOW = """() =>
  [...document.querySelectorAll("html, .side, .panel, .rail > *, .dialog-body")]
  .filter((part) => part.scrollWidth > Math.min(part.clientWidth, 360) && part.clientWidth)
  .map((part) => `${part.className || part.tagName}: ${part.scrollWidth}`)"""

# Thumbnails and swatches have their words beside them. Any larger canvas needs its own,
# unless it is the picture of a labelled widget.
FIND_UNLABELLED_CANVASES = """() => [...document.querySelectorAll("canvas:not([aria-label])")]
  .filter((canvas) => canvas.clientWidth > 150 && canvas.clientHeight > 60)
  .filter((canvas) => !canvas.closest("[role=application][aria-label]"))
  .map((canvas) => canvas.parentElement.className)"""

COUNT_ANIMATIONS = (
    "() => document.getAnimations().filter((each) => each.playState === 'running').length"
)


@pytest.fixture(scope="module")
def laptop(open_monitored_page, site_url):
    with open_monitored_page(color_scheme="light") as page:
        lab = LabPage(page, site_url).open()
        page.evaluate(AXE_SOURCE)
        yield lab


@pytest.fixture(scope="module")
def phone(open_monitored_page, site_url):
    with open_monitored_page(color_scheme="dark", reduced_motion="reduce", **PHONE) as page:
        lab = LabPage(page, site_url).open()
        page.evaluate(AXE_SOURCE)
        yield lab


def test_every_panel_is_among_the_views():
    opened = {dict(parse_qsl(view.link)).get("panel", "curves") for view in VIEWS.values()}
    assert opened == {option.value for option in SCHEMA["panel"].options}


@pytest.mark.slow
@pytest.mark.parametrize("name", VIEWS)
def test_a_laptop_view_passes_axe_and_labels_each_canvas(laptop, name):
    VIEWS[name].show(laptop)
    assert laptop.page.evaluate(FIND_VIOLATIONS) == []
    assert laptop.page.evaluate(FIND_UNLABELLED_CANVASES) == []


@pytest.mark.parametrize("name", VIEWS)
def test_a_phone_view_passes_axe_with_large_targets_and_no_overflow_or_animation(phone, name):
    VIEWS[name].show(phone)
    checks = (FIND_VIOLATIONS, FIND_SMALL_TARGETS, FIND_OVERFLOW)
    assert [violation for check in checks for violation in phone.page.evaluate(check)] == []
    assert phone.page.evaluate(COUNT_ANIMATIONS) == 0


def test_autoplay_waits_for_play_where_motion_is_reduced(phone):
    VIEWS["embedded"].show(phone)
    phone.open(embed=1, autoplay=1, speed=1)
    # This observer is notified after the one that would start playing.
    expect(phone.page.locator(".stage")).to_be_in_viewport(ratio=0.5)
    assert phone.get_figure("round") == "100"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_on_the_other_pages(new_page, site_url, scheme):
    page = new_page(color_scheme=scheme, viewport={"width": 360, "height": 200})
    for path in ("notices.html", "course/"):
        page.goto(site_url + path)
        page.evaluate(AXE_SOURCE)
        assert page.evaluate(FIND_VIOLATIONS) + page.evaluate(FIND_OVERFLOW) == []


def test_a_panel_opened_from_the_settings_of_a_phone_is_in_the_viewport(phone):
    page = phone.open(trees=3).open_settings().open_panel("Ledger").page
    tab = phone.get_button("Ledger")
    expect(page.get_by_text("Find the residual")).to_be_in_viewport()
    expect(tab).to_be_in_viewport()
