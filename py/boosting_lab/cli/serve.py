"""`boosting-lab serve`: the lab on this computer only."""

import argparse
import errno
import os
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from boosting_lab.cli.export import write_site
from boosting_lab.cli.site import add_lessons_argument, find_site_directory, read_site_files
from boosting_lab.errors import InputError

# A browser keeps the offline copy for this address, so it is not a port that other tools favour.
DEFAULT_PORT = 8642
# The same one each time if it is free, so that the frames in a saved notebook open again.
NOTEBOOK_PORT = 8643


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=int,
        default=DEFAULT_PORT,
        metavar="N",
        help=f"default {DEFAULT_PORT}; 0 takes any free port",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    add_lessons_argument(parser)


def run_command(args: argparse.Namespace) -> None:
    if not args.lessons:
        return serve_site(find_site_directory(), args)
    with TemporaryDirectory() as preview:
        write_site(read_site_files(args.lessons), Path(preview))
        serve_site(Path(preview), args)


def serve_site(site: Path, args: argparse.Namespace) -> None:
    with LabServer(site, args.port) as server, suppress(KeyboardInterrupt):
        print(f"Boosting Lab is at {server.url} (Ctrl+C stops it)", flush=True)
        if not args.no_browser:  # in a thread, because a text-mode browser blocks until it quits
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


def serve_in_background() -> str:
    """Serve until this process ends, and return the URL."""
    try:
        server = LabServer(find_site_directory(), NOTEBOOK_PORT)
    except InputError:
        server = LabServer(find_site_directory(), 0)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.url


class LabServer(ThreadingHTTPServer):
    # On Windows this option would let two servers share a port silently.
    allow_reuse_address = os.name != "nt"
    request_queue_size = 64

    def __init__(self, site: Path, port: int) -> None:
        if not 0 <= port <= 65535:
            raise InputError(f"--port must be from 0 to 65535; got {port}.")
        handler = partial(SiteHandler, directory=str(site))
        try:
            super().__init__(("127.0.0.1", port), handler)
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else "is not allowed"
            raise InputError(f"Port {port} {cause}. Choose another with --port.") from None
        self.url = f"http://127.0.0.1:{self.server_port}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab closed during a download
            super().handle_error(request, client_address)


class SiteHandler(SimpleHTTPRequestHandler):
    # Python takes other types from the Windows registry, which may map .js to text/plain.
    extensions_map = {  # noqa: RUF012
        ".css": "text/css",
        ".html": "text/html; charset=utf-8",
        ".js": "text/javascript",
        ".svg": "image/svg+xml",
        ".wasm": "application/wasm",
    }

    def end_headers(self) -> None:
        if not self.path.startswith("/assets/"):  # those names change with their content
            self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """A line for each request would scroll the URL out of view."""
