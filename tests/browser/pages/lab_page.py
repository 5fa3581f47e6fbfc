"""Drives the lab's page as a student would, and waits for it without fixed delays."""

from contextlib import contextmanager
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import expect

from boosting_lab.settings.catalogue import LINK_VERSION

TIMEOUT_MS = 90_000

STAGE_BY_PANEL_LABEL = {
    **dict.fromkeys(["Curves", "Tree", "By hand", "Ledger", "Point"], "Build"),
    **dict.fromkeys(["Validate", "Leaderboard", "Prune", "Compare", "Is it luck?"], "Tune"),
    **dict.fromkeys(["Evaluate", "Threshold", "SHAP", "What if", "Similar rows"], "Explain"),
    **dict.fromkeys(["Exercises", "Scratchpad", "Code"], "Code"),
}

# Opens a link in a page that is already running, as pasting it into the address bar does.
PASTE_LINK_SCRIPT = """async (fragment) => {
  const changed = new Promise((done) => addEventListener("hashchange", done, { once: true }));
  history.replaceState(null, "", "#"); // or the link that is there already would not open
  location.hash = fragment;
  await changed;
}"""

# Nothing is loading or awaited, both before and after a frame, which redraws resized canvases.
IDLE_SCRIPT = """async () => {
  const isIdle = () =>
    document.querySelector("html[data-engine=ready][data-run=done]:not(:has([aria-busy=true]))") &&
    document.fonts.status === "loaded";
  for (;;) {
    const wasIdle = isIdle();
    await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    if (wasIdle && isIdle()) return true;
  }
}"""

# Runs before the page's scripts. Once `gate.shouldHold()`, worker messages queue in `gate.held`.
REPLY_GATE_SCRIPT = """{
  window.gate = { held: [] };
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener("message", (event) => {
        if (!gate.held.length && !gate.shouldHold?.()) return;
        event.stopImmediatePropagation();
        gate.held.push(() => this.dispatchEvent(new MessageEvent("message", { data: event.data })));
      });
    }
  };
}"""

RECORD_TEXTS_SCRIPT = """(selector) => {
  const texts = [];
  const recordText = () => {
    const text = document.querySelector(selector)?.textContent ?? null;
    if (text !== texts.at(-1)) texts.push(text);
  };
  const changes = { subtree: true, characterData: true, childList: true };
  new MutationObserver(recordText).observe(document.body, changes);
  recordText();
  return texts;
}"""

READ_PIXELS_SCRIPT = """(canvas, positions) => {
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return positions.map(([x, y]) => {
    const [row, column] = [y, x].map((value) => Math.floor(value * devicePixelRatio));
    const offset = 4 * (row * width + column);
    return [...data.slice(offset, offset + 3)];
  });
}"""


def format_fragment(**settings):
    return "#" + urlencode({"v": LINK_VERSION, **settings})


class LabPage:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.map = page.locator(".map canvas").first

    def open(self, **settings):
        """Show these settings and no others. Python starts only the first time."""
        if self.page.url.startswith(self.url):
            self.page.evaluate(PASTE_LINK_SCRIPT, format_fragment(**settings))
        else:
            self.page.goto(self.url + format_fragment(**settings))
        return self.wait_until_idle()

    def wait_until_idle(self):
        """Wait until the page has finished all that it was asked to do."""
        self.page.wait_for_function(IDLE_SCRIPT, timeout=TIMEOUT_MS)
        return self

    @contextmanager
    def hold_replies(self, after_text=""):
        """Keep the engine's replies from the page, so that work stays in progress however quick."""
        script = "(text) => { gate.shouldHold = () => document.body.textContent.includes(text) }"
        self.page.evaluate(script, after_text)
        try:
            yield
        finally:
            self.page.evaluate(
                "gate.shouldHold = null; gate.held.splice(0).forEach((dispatch) => dispatch())"
            )

    def wait_for_held_reply(self):
        """Inside `hold_replies`: wait until at least one reply is queued."""
        self.page.wait_for_function("() => gate.held.length")

    def record_texts(self, selector):
        """Return a function that lists every text that `selector` has had since this call."""
        return self.page.evaluate_handle(RECORD_TEXTS_SCRIPT, selector).json_value

    def get_button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click_button(self, name):
        """Click a button, first opening the stage, rail tab or disclosure that holds it."""
        button = self.get_button(name)
        if name in STAGE_BY_PANEL_LABEL and button.count() != 1:
            return self.open_panel(name)
        if not button.count():
            hidden = self.page.get_by_role("button", name=name, exact=True, include_hidden=True)
            if hidden.count():
                self.reveal(hidden.first)
            elif self.get_button("Tools").count():
                self.get_button("Tools").click()
        button.click()
        return self.wait_until_idle()

    def open_panel(self, label):
        """Open a panel by its stage and then its tab."""
        stages = self.page.get_by_role("navigation", name="Stages")
        stages.get_by_role("button", name=STAGE_BY_PANEL_LABEL[label]).click()
        if self.page.locator(".panel").get_attribute("aria-label") != label:
            self.page.locator(".side .tabs").get_by_role("button", name=label).click()
        return self.wait_until_idle()

    def open_settings(self):
        return self.click_button("Settings")

    def open_learn(self):
        return self.click_button("Learn")

    def reveal(self, locator):
        """Open the rail tab, pane and disclosure that hide `locator`, and return it."""
        locator.wait_for(state="attached")
        for pane, name in ((".rail-settings", "Settings"), (".rail-learn", "Learn")):
            is_inside = locator.evaluate("(element, pane) => !!element.closest(pane)", pane)
            if is_inside and self.page.locator(pane).is_hidden():
                self.get_button(name).click()
        if locator.evaluate("(element) => !!element.closest('.side[hidden]')"):
            self.open_panel(self.page.locator(".panel").get_attribute("aria-label"))
        summary = locator.locator("xpath=ancestor::details[not(@open)]/summary")
        if locator.is_hidden() and summary.count():
            summary.first.click()
        return locator

    def enter_value(self, label, value):
        """Type a number into a setting's field."""
        field = self.reveal(self.page.get_by_label(label, exact=True).first)
        field.fill(str(value))
        field.press("Enter")
        field.blur()
        return self.wait_until_idle()

    def get_figure(self, name):
        """The text of "round", "train", "test", "oob" or "validation"."""
        return self.page.locator(f"[data-figure={name}]").first.inner_text()

    def get_link_settings(self):
        """The keys in the address bar, which lags if there have been many changes in a row."""
        expect(self.page.locator("html[data-link-waiting]")).to_have_count(0)
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).fragment))

    def get_map_frame(self):
        """The left, top, width and height of the map's plot within its canvas."""
        return [float(number) for number in self.map.get_attribute("data-frame").split(",")]

    def to_canvas_position(self, x, y, reach=(3, 3)):
        """Where a point lies on the map's canvas, whose axes run from -reach to reach."""
        left, top, width, height = self.get_map_frame()
        return left + width * (1 + x / reach[0]) / 2, top + height * (1 - y / reach[1]) / 2

    def tap(self, x, y):
        left, top = self.to_canvas_position(x, y)
        self.map.click(position={"x": left, "y": top})
        return self.wait_until_idle()

    def drag(self, start, end, steps=8):
        box, mouse = self.map.bounding_box(), self.page.mouse
        (x0, y0), (x1, y1) = self.to_canvas_position(*start), self.to_canvas_position(*end)
        mouse.move(box["x"] + x0, box["y"] + y0)
        mouse.down()
        mouse.move(box["x"] + x1, box["y"] + y1, steps=steps)
        mouse.up()
        return self.wait_until_idle()

    def read_pixels(self, positions):
        """The red, green and blue at each position of the map's canvas."""
        return self.map.evaluate(READ_PIXELS_SCRIPT, [list(position) for position in positions])
