"""A plain web server for tests and benchmarks: no special headers, the site under a sub-path."""

import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

SUB_PATH = "/course/lab/"


class StaticServer(ThreadingHTTPServer):
    """Serves `directory` at `url` until stopped. Reassign it to deploy another version."""

    request_queue_size = 64

    def __init__(self, directory: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.directory = directory
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + SUB_PATH
        self.requested_paths: list[str] = []
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a page closed during a download
            super().handle_error(request, client_address)


class Handler(SimpleHTTPRequestHandler):
    server: StaticServer
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript"}  # noqa: RUF012

    def translate_path(self, path: str) -> str:
        if not path.startswith(SUB_PATH):
            return ""  # not found
        self.server.requested_paths.append(path.removeprefix(SUB_PATH))
        self.directory = str(self.server.directory)
        return super().translate_path(path.removeprefix(SUB_PATH))

    def send_header(self, keyword: str, value: str) -> None:
        # Without a date the browser's own cache keeps nothing, so it cannot pass an offline test.
        if keyword != "Last-Modified":
            super().send_header(keyword, value)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are kept in `requested` instead."""
