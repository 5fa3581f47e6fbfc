"""Offline is tested by stopping the server: `set_offline` does not reach every worker."""

import shutil
import tomllib

import pytest
from playwright.sync_api import expect

from boosting_lab.cli import main
from sitebuild.chromium import find_chromium
from sitebuild.precache import write_service_worker
from sitebuild.static_server import StaticServer
from sitebuild.tools import PACKAGE
from tests.browser.pages.lab_page import LabPage
from tests.browser.tables.test_tables import use_semicolon_file

DONE = "html[data-engine=ready][data-run=done]"
OFFLINE_READY = "[data-offline=ready]"
FETCH_SIZES = """names => Promise.all(
  names.map(async (name) => (await (await fetch(name)).arrayBuffer()).byteLength))"""
DELETE_CACHES = "async () => Promise.all((await caches.keys()).map((name) => caches.delete(name)))"
CHECK_FOR_UPDATE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  const { installing } = await registration.update();
  await new Promise((resolve) => installing.addEventListener("statechange", resolve));
  return installing.state;
}"""


@pytest.fixture
def host(site):
    with StaticServer(site) as server:
        yield server


@pytest.fixture
def cached_page(host, new_page):
    """A page that has been opened once and says that it is ready for offline use."""
    page = new_page(service_workers="allow", origins=[host.origin])
    page.goto(host.url + "#v=1&trees=7")
    page.wait_for_selector(OFFLINE_READY, state="attached")
    return page


@pytest.fixture
def next_version(site, tmp_path):
    """A later deploy, in which the page's script has changed and so has a new name."""
    directory = shutil.copytree(site, tmp_path / "next")
    [script] = directory.glob("assets/main-*.js")
    script.with_name("main-next.js").write_bytes(script.read_bytes())
    script.unlink()
    page = directory / "index.html"
    page.write_bytes(page.read_bytes().replace(script.name.encode(), b"main-next.js"))
    (directory / "sw.js").unlink()
    write_service_worker(directory)
    return directory


def assert_serves_all_files(page, directory):
    files = [file for file in directory.rglob("[!.]*.*") if file.name != "sw.js"]
    names = [file.relative_to(directory).as_posix() for file in files]
    assert page.evaluate(FETCH_SIZES, names) == [file.stat().st_size for file in files]


def test_after_one_visit_every_file_is_cached_and_a_new_link_runs_with_no_server(
    cached_page, host, site
):
    expect(cached_page.get_by_text("Ready for offline use")).to_be_attached()
    host.stop()
    assert_serves_all_files(cached_page, site)

    # A lazily loaded panel, and two packs that the worker fetches for the first time.
    LabPage(cached_page, host.url).open(data="penguins", trees=3, panel="code")
    expect(cached_page.get_by_role("region", name="The loop")).to_contain_text("def ")

    cached_page.goto(host.url + "?from=course#v=1&method=forest&trees=5")
    cached_page.reload()
    cached_page.wait_for_selector(DONE)


@pytest.mark.slow
def test_an_added_or_edited_lesson_needs_no_update_and_opens_offline(
    cached_page, host, site, tmp_path, monkeypatch
):
    monkeypatch.setattr("boosting_lab.cli.site.find_site_directory", lambda: site)
    source = min(PACKAGE.glob("lessons/builtin/*.toml")).read_text("utf-8")
    lesson = tmp_path / "my-lesson.toml"
    host.directory = tmp_path / "public"

    def publish_lesson(title):
        lesson.write_text(source.replace(tomllib.loads(source)["title"], title, 1), "utf-8")
        assert main(["export", str(host.directory), "--lessons", str(lesson)]) == 0

    def assert_lesson_opens(title):
        cached_page.goto("about:blank")
        cached_page.goto(host.url + "index.html#v=1&lesson=my-lesson")
        expect(cached_page.locator("section.lesson")).to_contain_text(title)
        cached_page.wait_for_selector(OFFLINE_READY, state="attached")

    for title in ("First draft", "Second draft"):
        publish_lesson(title)
        assert_lesson_opens(title)
    expect(cached_page.get_by_role("button", name="Update", exact=True)).to_have_count(0)
    host.stop()
    assert_lesson_opens("Second draft")


@pytest.mark.slow
def test_a_new_deploy_waits_for_the_user_and_for_other_tabs(cached_page, host, site, next_version):
    host.directory = next_version
    assert cached_page.evaluate(CHECK_FOR_UPDATE) == "installed"
    other_tab = cached_page.context.new_page()
    other_tab.goto(host.url)
    assert "main-next.js" not in other_tab.content()

    update = cached_page.get_by_role("button", name="Update", exact=True)
    update.click()
    expect(cached_page.get_by_text("Close the lab's other tabs")).to_be_visible()
    assert_serves_all_files(cached_page, site)

    other_tab.wait_for_selector(DONE)
    other_tab.close()
    host.stop()
    with cached_page.expect_navigation():
        update.click()
    cached_page.wait_for_selector(DONE)
    assert "main-next.js" in cached_page.content()
    assert LabPage(cached_page, host.url).get_link_settings()["trees"] == "7"
    assert_serves_all_files(cached_page, next_version)


@pytest.mark.slow
def test_an_update_keeps_the_users_table(cached_page, host, next_version):
    lab = use_semicolon_file(LabPage(cached_page, host.url))
    test_error = lab.get_figure("test")
    host.directory = next_version
    cached_page.evaluate(CHECK_FOR_UPDATE)
    with cached_page.expect_navigation():
        lab.get_button("Update").click()
    assert lab.wait_until_idle().get_link_settings()["data"] == "table"
    assert lab.get_figure("test") == test_error


@pytest.mark.slow
def test_deleted_caches_are_refilled_online_and_not_reported_ready_offline(cached_page, host, site):
    cached_page.evaluate(DELETE_CACHES)
    cached_page.reload()
    cached_page.wait_for_selector(OFFLINE_READY, state="attached")
    host.stop()
    assert_serves_all_files(cached_page, site)

    cached_page.evaluate(DELETE_CACHES)
    cached_page.evaluate("dispatchEvent(new Event('focus'))")
    expect(cached_page.locator("[data-offline=off]")).to_be_attached()
    expect(cached_page.get_by_text("Ready for offline use")).to_have_count(0)


@pytest.mark.slow
def test_a_new_deploy_opens_after_the_caches_were_deleted(cached_page, host, next_version):
    cached_page.evaluate(DELETE_CACHES)
    host.directory = next_version
    cached_page.reload()
    cached_page.wait_for_selector(DONE)
    assert "main-next.js" in cached_page.content()
    cached_page.problems[:] = [line for line in cached_page.problems if "integrity" not in line]


@pytest.mark.slow
def test_a_deploy_whose_page_is_still_the_old_one_is_not_installed(
    cached_page, host, site, next_version
):
    shutil.copyfile(site / "index.html", next_version / "index.html")
    host.directory = next_version
    assert cached_page.evaluate(CHECK_FOR_UPDATE) == "redundant"
    cached_page.problems[:] = [line for line in cached_page.problems if "integrity" not in line]
    host.stop()
    assert_serves_all_files(cached_page, site)
    expect(cached_page.get_by_role("button", name="Update", exact=True)).to_have_count(0)


def test_the_lab_runs_where_service_workers_and_storage_are_denied(page, site_url):
    page.add_init_script("""
      const deny = { get() { throw new DOMException("Denied", "SecurityError"); } };
      Object.defineProperty(navigator, "serviceWorker", deny);
      for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"])
        Object.defineProperty(window, name, deny);
    """)
    page.goto(site_url + "#v=1&method=bagging&trees=5")
    page.wait_for_selector(DONE)
    expect(page.locator("[data-offline=off]")).to_be_attached()


def test_chromium_finds_the_lab_installable(browser, site_url, tmp_path):
    # A private window, which every other test uses, never offers to install.
    options = {"executable_path": find_chromium(), "channel": "chromium"}
    with browser.browser_type.launch_persistent_context(tmp_path, **options) as context:
        page = context.new_page()
        page.goto(site_url)
        devtools = context.new_cdp_session(page)
        assert devtools.send("Page.getAppManifest")["errors"] == []
        assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
