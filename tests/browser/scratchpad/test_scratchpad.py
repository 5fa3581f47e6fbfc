"""The scratchpad, and each guard of its sandbox. `import js` gives the worker's global object."""

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility.views import choose_file
from tests.browser.pages.editor import replace_code

LABEL = "Scratchpad code"

# Delays the job's last message until `main` has finished, so that it can await the browser.
AWAIT_MAIN = """
import asyncio, js
from pyodide.ffi import create_proxy

async def report(name, attempt):
    try:
        result = attempt()
        if hasattr(result, "then"):
            await result
        print(name, "allowed")
    except Exception:
        print(name, "denied")

async def finish(port, message):
    await main()
    port.postMessage(message)

def intercept(port, message):
    js.MessagePort.prototype.postMessage = original
    asyncio.ensure_future(finish(port, message))

original = js.MessagePort.prototype.postMessage
js.MessagePort.prototype.postMessage = create_proxy(intercept, capture_this=True)
"""

REACH_OUTSIDE = """
def send_request():
    request = js.XMLHttpRequest.new()
    request.open("GET", URL, False)
    request.send()

def connect(connection):
    def listen(resolve, reject):
        connection.onopen = resolve
        connection.onerror = lambda _: reject(js.Error.new())
    return js.Promise.new(listen)

async def main():
    print(js.origin)
    await report("promise", lambda: js.Promise.resolve(1))
    for name, attempt in dict(
        fetch=lambda: js.fetch(URL, mode="no-cors"),
        request=send_request,
        socket=lambda: connect(js.WebSocket.new(URL.replace("http", "ws"))),
        events=lambda: connect(js.EventSource.new(URL)),
        script=lambda: js.WorkerGlobalScope.prototype.importScripts.call(js.self, URL),
        font=lambda: js.FontFace.new("probe", f"url({URL})").load(),
        evaluate=lambda: js.eval("1"),
        worker=lambda: js.Worker.new(URL),
        database=lambda: js.indexedDB.open("keyval-store"),
        caches=lambda: js.caches.keys(),
        files=lambda: js.navigator.storage.getDirectory(),
        locks=lambda: js.navigator.locks.query(),
        channel=lambda: js.BroadcastChannel.new("probe"),
    ).items():
        await report(name, attempt)
"""

SHORTEN_TIMEOUT_SCRIPT = """() => {
  const original = setTimeout;
  window.setTimeout = (callback, delay, ...rest) => {
    if (delay === 30000) window.setTimeout = original;
    return original(callback, delay === 30000 ? 200 : delay, ...rest);
  };
}"""


@pytest.fixture
def scratchpad(lab):
    return lab.open(panel="scratchpad")


def run_code(lab, source):
    """Return the output and the error message."""
    replace_code(lab.page, LABEL, source)
    lab.click_button("Run")
    parts = (lab.page.locator(name) for name in (".run-output", ".scratchpad [role=alert]"))
    return tuple("".join(part.all_text_contents()) for part in parts)


def test_a_model_is_shown_and_an_error_is_marked_at_its_line(scratchpad):
    page = scratchpad.page
    expect(page.locator(".run-output")).to_have_count(0)  # nothing runs without a click
    source = (
        "import csv, decimal, fractions, statistics, numpy as np\n"
        "print(statistics.mean([fractions.Fraction(1, 3)]), np.linalg.det(np.eye(2)))\n"
        "show(lambda X: X[:, 0] > 0)"
    )
    assert run_code(scratchpad, source) == ("1/3 1.0\n", "")
    corners = [scratchpad.to_canvas_position(x, 2.9) for x in (-2.9, 2.9)]
    assert scratchpad.read_pixels(corners) == [[68, 1, 84], [253, 231, 37]]  # viridis at 0 and 1

    _, message = run_code(scratchpad, "def divide():\n    return 1 / 0\ndivide()")
    assert message == "Line 2: ZeroDivisionError: division by zero"
    expect(page.locator(".cm-error-line")).to_have_text("return 1 / 0")

    page.get_by_role("textbox", name=LABEL).press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("log", name="Output")).to_be_focused()


def test_code_reaches_no_network_storage_or_later_run(scratchpad, server):
    poison = "js.leak = np.leak = 1; open('/tmp/leak', 'w').close()"
    source = f"import numpy as np\nURL = '{server.url}probe'{REACH_OUTSIDE}{AWAIT_MAIN}{poison}"
    output, message = run_code(scratchpad, source)
    origin, control, *attempts = output.splitlines()
    assert (origin, control, message) == ("null", "promise allowed", "")
    assert [attempt for attempt in attempts if attempt.endswith("denied")] == attempts
    assert len(attempts) == 13
    assert "probe" not in server.requested_paths
    assert all("probe" in problem for problem in scratchpad.page.problems)
    scratchpad.page.problems.clear()

    source = "import js, os, numpy\nprint(hasattr(js, 'leak'), hasattr(numpy, 'leak'))\n"
    assert run_code(scratchpad, source + "print(os.listdir('/tmp'))") == ("False False\n[]\n", "")


def test_loops_floods_and_exhausted_memory_end_the_run_and_lose_nothing(scratchpad):
    page = scratchpad.page
    endless_loop = "import js\njs.close = js.onmessage = None\nprint('started')\nwhile True: pass"
    replace_code(page, LABEL, endless_loop)
    scratchpad.get_button("Run").click()
    expect(page.locator(".run-output")).to_have_text("started")
    scratchpad.click_button("Stop")
    expect(page.locator(".scratchpad [role=alert]")).to_have_text("Stopped.")

    page.evaluate(SHORTEN_TIMEOUT_SCRIPT)
    assert "endless loop" in run_code(scratchpad, endless_loop)[1]

    # This goes round the worker's own count of the output.
    flood = "while True: port.postMessage(js.JSON.parse(MESSAGE))"
    forged_output = f"""MESSAGE = '{{"type": "output", "text": "{"x" * 999}"}}'"""
    hijack = AWAIT_MAIN.replace("await main()", flood)
    for source in ("while True: print('x' * 999)", forged_output + hijack):
        output, message = run_code(scratchpad, source)
        assert (len(output), "printed more than" in message) == (100_000, True)

    exhaust_memory = (
        "import numpy as np, pyodide_js\n"
        "grow_memory = pyodide_js._module.growMemory\n"
        "print(grow_memory(2**26), grow_memory(2**30))\n"
        "try: open('/tmp/large', 'wb').truncate(2**30)\n"
        "except OSError as error: print(error.strerror)\n"
        "blocks = [np.empty(2**23) for _ in range(9)]"
    )
    output, message = run_code(scratchpad, exhaust_memory)
    assert output.startswith("1 None\nNo space left on device\n")
    assert message.startswith("Line 6: MemoryError: The code ran out of memory.")

    stored = page.evaluate("Object.values(localStorage).map((text) => JSON.parse(text))")
    assert exhaust_memory in stored


def test_code_reads_a_users_table_only_once_it_is_shared(scratchpad):
    page = scratchpad.page
    scratchpad.click_button("Open a file…")
    choose_file(scratchpad)
    scratchpad.click_button("Use this table")
    scratchpad.open_panel("Scratchpad")
    read_input = "import sys\nprint(sys._getframe(2).f_locals['data'] is None)\n"
    read_input += "print(feature_names)"
    output, message = run_code(scratchpad, read_input)
    assert output.startswith("True\n")
    assert "Let this code read my table" in output
    assert "NameError" in message

    page.get_by_label("Let this code read my table").check()
    assert run_code(scratchpad, read_input) == ("False\n['soil']\n", "")
