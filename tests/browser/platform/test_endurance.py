"""A long session of rapid changes. `scripts/benchmark.py memory` has the largest settings."""

import pytest
from playwright.sync_api import expect

from benchmarks.memory import expose_worker_heap, measure_memory
from boosting_lab.ensembles import METHODS
from tests.browser.pages.lab_page import LabPage

# Works the real controls at random, from inside the page because that is a hundred times quicker.
# Only actions that are on offer are counted. Within a burst, some land while a fit is streaming.
RANDOM_CHANGES_SCRIPT = """async ([seed, length]) => {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const any = (list) => list[Math.floor(random() * list.length)];
  const control = (selector) => any(document.querySelectorAll(selector));
  const send = (target, type) => target.dispatchEvent(new Event(type, { bubbles: true }));
  const press = (selector) => () => {
    const button = control(selector);
    button?.click();
    return button;
  };
  const slide = () => {
    const slider = control(".controls [type=range], .timeline [type=range]");
    // Short of the top, where a single fit would take the whole test's time.
    slider.value = Math.round(0.55 * random() * slider.max);
    return send(slider, "input");
  };
  const choose = () => {
    const select = control(".control select");
    if (select) select.value = any(select.options).value;
    return select && send(select, "change");
  };
  const stroke = () => {
    const map = control(".map canvas");
    const { x, y } = map.getBoundingClientRect();
    const [left, top, width, height] = map.dataset.frame.split(",").map(Number);
    const at = { clientX: x + left + random() * width, clientY: y + top + random() * height };
    const pointer = { pointerId: 1, pointerType: "mouse", isPrimary: true, bubbles: true };
    for (const type of ["pointerdown", "pointermove", "pointerup"]) {
      map.dispatchEvent(new PointerEvent(type, { ...pointer, ...at }));
      at.clientX += random() < 0.3 ? 20 : 0;
    }
    return true;
  };
  const actions = [
    ...Array(5).fill(slide), ...Array(6).fill(stroke), choose,
    // Other data clears the edits, so it is rare enough for them to pile up.
    () => random() < 0.5 && press(".thumbnails button, [aria-label=Task] button, .seed button")(),
    press("[aria-label=Method] button"),
    press(".controls [type=checkbox], .stage [type=checkbox], .card"),
    press(".tools button:enabled:not([title^='Tap a point'])"),
  ];
  for (let done = 0; done < length; ) {
    if (any(actions)()) done++;
    await (random() < 0.25 ? new Promise((go) => setTimeout(go, 8 * random())) : null);
  }
}"""

READ_VIEW_SCRIPT = """() => ({
  pictures: [...document.querySelectorAll(".map canvas, .curves canvas")].map((c) => c.toDataURL()),
  words: [".stage-header h2", ".round-count", ".curves-panel", ".notices"].map(
    (part) => document.querySelector(part).textContent),
  fields: [...document.querySelectorAll(".controls :is(input, select)")].map(
    (field) => [field.value, field.checked]),
})"""

# The method, and whether edits have changed the number of points. Not read from the address bar,
# which lags a burst because browsers ration changes to it.
READ_STATE_SCRIPT = """() => {
  const fitted = document.querySelector(".map canvas").ariaLabel.match(/(\\d+) training points/)[1];
  const asked = document.querySelector("[aria-label='Points slider']")?.ariaValueText ?? "0";
  const method = document.querySelector("[aria-label=Method] [aria-pressed=true]").innerText;
  return [method, fitted !== asked];
}"""

BURSTS, BURST_LENGTH = 40, 25


@pytest.fixture(scope="module")
def stressed_lab(open_monitored_page, site_url):
    """A lab after 1,000 changes, its memory half way and at the end, and its states on the way."""
    with open_monitored_page() as page:
        expose_worker_heap(page)
        lab, memory, states = LabPage(page, site_url).open(trees=30), [], []
        for burst in range(1, BURSTS + 1):
            page.evaluate(RANDOM_CHANGES_SCRIPT, [burst * 7_654_321, BURST_LENGTH])
            states.append(lab.wait_until_idle().page.evaluate(READ_STATE_SCRIPT))
            if burst in (BURSTS // 2, BURSTS):
                # Measured on one fixed run, because the size of the run on screen varies by more.
                page.wait_for_selector("html:not([data-link-waiting])", state="attached")
                settings = lab.get_link_settings()
                memory.append(measure_memory(lab.open(trees=30).page))
                lab.open(**settings)
        yield lab, memory, states


@pytest.mark.slow
def test_after_a_thousand_changes_the_view_equals_a_fresh_load_of_its_link(stressed_lab, page):
    lab, _, states = stressed_lab
    assert len({method for method, _ in states}) == len(METHODS)
    assert sum(edited for _, edited in states) >= 5

    link = lab.click_button("Share").page.get_by_label("Link", exact=True).input_value()
    lab.click_button("Close")
    expect(lab.page).to_have_url(link)
    page.goto(link)
    LabPage(page, lab.url).wait_until_idle()
    assert page.evaluate(READ_VIEW_SCRIPT) == lab.page.evaluate(READ_VIEW_SCRIPT)


@pytest.mark.slow
def test_memory_has_stopped_growing(stressed_lab):
    _, (half_way, end), _ = stressed_lab
    assert end.worker < 150
    # Not the peak, which depends on how far each cancelled run happened to get.
    assert 0 < end.in_use < half_way.in_use + 3
    assert end.page < half_way.page + 3
