"""A fresh build of the site on a plain server, and a Chromium to open it in."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from sitebuild.chromium import find_chromium
from sitebuild.site import build_site
from sitebuild.static_server import StaticServer


@contextmanager
def serve_lab() -> Iterator[tuple[StaticServer, Browser]]:
    with tempfile.TemporaryDirectory() as temporary_directory, sync_playwright() as playwright:
        site = Path(temporary_directory) / "lab"
        build_site(site)
        browser = playwright.chromium.launch(executable_path=find_chromium())
        with StaticServer(site) as server:
            yield server, browser
