import socket

import pytest


def test_a_busy_port_gets_one_line(small_site, run_expecting_error):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        assert f"Port {port} is in use" in run_expecting_error("--port", port, "--no-browser")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--port", "70000"], "0 to 65535"), (["--port", "x"], "--port"), (["expert"], "expert")],
)
def test_a_bad_command_line_gets_one_line(arguments, cause, small_site, run_expecting_error):
    assert cause in run_expecting_error(*arguments)


def test_a_checkout_that_was_never_built_says_how_to_build(small_site, run_expecting_error):
    (small_site / "index.html").unlink()
    assert "scripts/build.py" in run_expecting_error("serve", "--port", "0")
