"""The site as a host sees it: its security policy, its notices, and its frame in a notebook."""

import re

import pytest
from playwright.sync_api import expect

from boosting_lab import show
from boosting_lab.data.bundled import CATALOGUE
from boosting_lab.errors import InputError
from sitebuild.tools import NODE_MODULES

POLICY_VIOLATIONS_SCRIPT = """async () => {
  const blocked = [];
  addEventListener("securitypolicyviolation", (event) => blocked.push(event.effectiveDirective));
  const script = Object.assign(document.createElement("script"), { text: "window.ran = true" });
  const style = Object.assign(document.createElement("style"), { textContent: "*{color:red}" });
  document.head.append(script, style);
  await fetch(location.href.replace("127.0.0.1", "localhost")).catch(() => {});
  while (blocked.length < 3) await new Promise((resolve) => setTimeout(resolve, 10));
  return { blocked: blocked.sort(), ran: "ran" in window };
}"""


def test_the_policy_blocks_inline_code_and_other_origins(page, site_url):
    page.goto(site_url)
    blocked = ["connect-src", "script-src-elem", "style-src-elem"]
    assert page.evaluate(POLICY_VIOLATIONS_SCRIPT) == {"blocked": blocked, "ran": False}
    page.close()
    assert all("Content Security Policy" in problem for problem in page.problems)
    page.problems.clear()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_notices_credit_the_data_and_the_libraries(new_page, site_url, scheme):
    page = new_page(color_scheme=scheme, viewport={"width": 360, "height": 740})
    page.goto(site_url + "notices.html")
    text = page.locator("main").text_content()
    libraries = ["Mozilla Public License", "PYTHON SOFTWARE FOUNDATION", "NumPy Developers"]
    libraries += ["calamine", "preact", "d3-contour", "workbox", "SIL OPEN FONT LICENSE"]
    libraries += ["Emscripten authors", "Expat maintainers", "Anthony Green", "Stefan Krah"]
    libraries += ["Zstandard", "HACL* Contributors", "Pierre Curto", "Eric Wendelin", "quick-xml"]
    for credit in [*libraries, *(table.credit for table in CATALOGUE.values())]:
        assert credit in text
    page.get_by_text("numpy 2").click()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    assert page.evaluate("axe.run({ preload: false }).then((result) => result.violations)") == []


def test_show_gives_a_notebook_a_running_lab(new_page, site, monkeypatch):
    monkeypatch.setattr("boosting_lab.cli.serve.find_site_directory", lambda: site)
    frame = show(method="forest", trees=6)
    assert show().url.partition("#")[0] == frame.url.partition("#")[0]  # one server for all
    page = new_page(origins=[frame.url.partition("/#")[0]])
    page.set_content(frame._repr_html_())
    lab = page.frame_locator("iframe")
    expect(lab.locator("html[data-engine=ready][data-run=done]")).to_be_attached()
    assert {"method=forest", "trees=6", "embed=1"} <= set(page.frames[1].url.split("&"))


def test_show_leaves_a_link_when_jupyter_strips_the_frame(page):
    frame = show(site="https://example.org/lab/", depth=2)
    page.set_content(re.sub("<iframe.*</iframe>", "", frame._repr_html_()))
    expect(page.get_by_role("link", name="Open the lab")).to_have_attribute("href", frame.url)


def test_show_can_use_a_deployed_lab_and_names_a_wrong_setting():
    frame = show(site='https://example.org/"lab/#v=1&trees=3', depth=2)
    assert 'src="https://example.org/&quot;lab/#v=' in frame._repr_html_()
    assert "trees" not in frame.url
    with pytest.raises(InputError, match="depht"):
        show(depht=2)
