"""A local server for a built folder, which answers as a static host would."""

from contextlib import suppress
from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socket import AF_INET, AF_INET6
from typing import Any, BinaryIO
from urllib.parse import quote, unquote, urlsplit


class Preview(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for its modules all at once

    def __init__(self, folder: Path, host: str, port: int, base_path: str = "/") -> None:
        self.address_family = AF_INET6 if ":" in host else AF_INET
        base = "".join(f"/{part}" for part in base_path.split("/") if part) + "/"
        super().__init__((host, port), partial(_Handler, base, directory=folder))
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self.server_port}{quote(base)}"


class _Handler(SimpleHTTPRequestHandler):
    # The system's own table may lack these or, on Windows, call a script plain text.
    extensions_map = {  # noqa: RUF012
        ".js": "text/javascript",
        ".atom": "application/atom+xml",
        ".csv": "text/csv",
        ".woff2": "font/woff2",
    }

    def __init__(self, base: str, *args: Any, **kwargs: Any) -> None:
        self._base = base
        with suppress(ConnectionError):
            super().__init__(*args, **kwargs)

    def send_head(self) -> BinaryIO | None:
        path = unquote(urlsplit(self.path).path)
        if path != self._base and path in ("/", self._base.removesuffix("/")):
            self.send_response(HTTPStatus.FOUND)
            self.send_header("Location", quote(self._base))
            self.end_headers()
            return None
        hidden = "/." in path.removeprefix(self._base[:-1])  # a build's lock and staged files
        if hidden or "\0" in path or not path.startswith(self._base):
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        return super().send_head()

    def translate_path(self, path: str) -> str:
        inside = unquote(urlsplit(path).path).removeprefix(self._base)
        return super().translate_path(f"/{quote(inside)}")

    def list_directory(self, path: object) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # so that a rebuild shows on reload
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Keep quiet: one page makes dozens of requests."""
