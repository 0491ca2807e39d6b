"""A loopback HTTP server whose answers a test scripts."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    drip: float = 0  # seconds between bytes


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        replies = server.routes.get(self.path) or server.routes.get(urlsplit(self.path).path)
        replies = replies or [Reply(status=404)]
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response_only(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        with suppress(ConnectionError):
            if not reply.drip:
                self.wfile.write(reply.body)
                return
            for byte in reply.body:
                if server.closing.wait(reply.drip):
                    return
                self.wfile.write(bytes([byte]))


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes = {}
        self.requests = []
        self.closing = threading.Event()

    def serve(self, path, *replies):
        """Answer `path` with each reply in turn, then with the last one. Returns its URL."""
        self.routes[path] = [r if isinstance(r, Reply) else Reply(r) for r in replies]
        return self.url + path


@contextmanager
def running_server():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
