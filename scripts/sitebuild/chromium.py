"""Finding or installing the browsers that the tests and benchmarks drive."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from .tools import run_command

CHROMIUM_VARIABLE = "BOOSTING_LAB_CHROMIUM"
# Chromium without its browser UI, which otherwise starts again for every test context.
HEADLESS_SHELL = "chromium-headless-shell"
CANDIDATES = [
    HEADLESS_SHELL,
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
]
# Debian packages, and a program that each installs.
OTHER_BROWSER_PACKAGES = {
    "firefox-esr": "firefox-esr",
    "webkit2gtk-driver": "WebKitWebDriver",
    "xvfb": "Xvfb",
}


def find_chromium() -> Path | None:
    """Chromium or Chrome, from BOOSTING_LAB_CHROMIUM or PATH. None selects Playwright's own."""
    if configured := os.environ.get(CHROMIUM_VARIABLE):
        return Path(shutil.which(configured) or configured)
    return next((Path(found) for name in CANDIDATES if (found := shutil.which(name))), None)


def install_browsers(get_python: Callable[[], Path], all_browsers: bool) -> None:
    """Install Chromium if missing. `get_python` waits for a Python that has Playwright.

    With `all_browsers`, Firefox and WebKit are installed too, where apt-get can do it.
    """
    if sys.platform == "linux" and os.geteuid() == 0 and is_debian():
        packages = {HEADLESS_SHELL: HEADLESS_SHELL} | (
            OTHER_BROWSER_PACKAGES if all_browsers else {}
        )
        missing = [name for name, program in packages.items() if not shutil.which(program)]
        if missing:
            print(f"Installing {', '.join(missing)}...", flush=True)
            run_command(["apt-get", "update"])
            apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "--yes"]
            run_command([*apt, *missing, "fonts-dejavu"])
    elif not find_chromium():
        print("Installing Playwright's Chromium...", flush=True)
        run_command([get_python(), "-m", "playwright", "install", "chromium"])


def is_debian() -> bool:
    """Debian itself: Ubuntu's chromium package is only a stub for a snap."""
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().splitlines()
