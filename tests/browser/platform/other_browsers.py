"""Firefox and WebKit through Selenium, since Playwright drives only its own builds of them."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver


def require_programs(*programs):
    found = [shutil.which(program) for program in programs]
    if not all(found):
        pytest.skip(f"needs {' and '.join(programs)} on PATH")
    return found


@contextmanager
def start_firefox():
    name = "firefox-esr" if shutil.which("firefox-esr") else "firefox"
    program, driver = require_programs(name, "geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    # Given the driver's path, Selenium downloads nothing.
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


@contextmanager
def start_webkit():
    driver, xvfb = require_programs("WebKitWebDriver", "Xvfb")
    # WebKitGTK has no headless mode. Xvfb prints the number of the free display that it took.
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(driver, env=env)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
                yield browser
        finally:
            screen.terminate()
