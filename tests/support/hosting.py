"""A plain static host on loopback: the site under a sub-path, and no special headers."""

import gzip
import mimetypes
import threading
import time
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

SUB_PATH = "/courses/lab/"
# As a careless host would send it.
TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/octet-stream"}


class Host(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder, cors, compress):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.cors, self.compress = folder, cors, compress
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + SUB_PATH
        self.pages = {}  # extra HTML by path, such as a course page
        self.types = TYPES
        self.headers = {}  # sent with every answer
        self.missing = set()  # a path that contains one of these gets a 404
        self.damaged = set()  # and one with one of these gets the right number of wrong bytes
        self.gate = threading.Event()  # while it is clear, some files are held back
        self.gated = ".wasm"  # those whose paths contain this
        self.gate.set()
        self.down = False  # drop every connection, as if there were no network
        self.bytes_per_second = None  # shared by all connections
        self.served = []  # (path, bytes sent)
        self.wire = threading.Lock()

    def page(self, html, name="course.html"):
        """Serve some HTML beside the site, and return its address."""
        head = (
            '<!doctype html><html lang="en"><meta charset="utf-8"><link rel="icon" href="data:,">'
        )
        self.pages[name] = f"{head}<title>Course</title><body>{html}".encode()
        return self.url + name

    def content(self, name):
        file = self.folder / name if self.folder else None
        if any(part in name for part in self.missing):
            return None
        body = self.pages.get(name) or (file.read_bytes() if file and file.is_file() else None)
        return body[::-1] if body and any(part in name for part in self.damaged) else body


@contextmanager
def hosted(folder=None, *, cors=False, compress=False):
    with Host(folder, cors, compress) as host:
        threading.Thread(target=host.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield host
        finally:
            host.gate.set()
            host.shutdown()


gzipped = cache(lambda content: gzip.compress(content, 6))


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        if host.down:
            return
        name = unquote(urlsplit(self.path).path).removeprefix(SUB_PATH) or "index.html"
        if host.gated in name:
            host.gate.wait()
        body = None if name.startswith("/") else host.content(name)
        self.send_response(404 if body is None else 200)
        suffix = "." + name.rpartition(".")[2]
        self.send_header(
            "Content-Type", host.types.get(suffix) or mimetypes.guess_type(name)[0] or ""
        )
        if body and host.compress:
            body = gzipped(body)
            self.send_header("Content-Encoding", "gzip")
        for header in host.headers.items():
            self.send_header(*header)
        if host.cors:
            self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Content-Length", str(len(body or b"")))
        self.end_headers()
        host.served.append((name, len(body or b"")))
        with suppress(ConnectionError):
            self._send(body or b"")

    def _send(self, body, piece=64_000):
        for start in range(0, len(body), piece):
            if rate := self.server.bytes_per_second:
                with self.server.wire:
                    time.sleep(min(piece, len(body) - start) / rate)
            self.wfile.write(body[start : start + piece])

    def log_message(self, *_):
        pass
