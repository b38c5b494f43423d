"""Serves a built site on this computer alone."""

import sys
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from boundarylab.toolchain.tools import BuildError

DEFAULT_PORT = 8000


class SiteHandler(SimpleHTTPRequestHandler):
    # Windows may have the wrong type for scripts in its registry, and browsers then refuse them.
    extensions_map = {".js": "text/javascript", ".css": "text/css"}  # noqa: RUF012

    def end_headers(self) -> None:
        # The site needs neither header. This lets a course page be tried against it, and a
        # rebuilt page show at once.
        if self.is_for_any_origin():
            self.send_header("Access-Control-Allow-Origin", "*")
        is_hashed = getattr(self, "path", "").startswith("/assets/")
        self.send_header("Cache-Control", "max-age=86400" if is_hashed else "no-cache")
        super().end_headers()

    def is_for_any_origin(self) -> bool:
        return True

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


class SiteServer(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for many files at once

    def server_bind(self) -> None:
        # Elsewhere this frees a port that was just closed. On Windows it takes one that is in use.
        self.allow_reuse_address = sys.platform != "win32"
        super().server_bind()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # as when a page reloads
            super().handle_error(request, client_address)


def site_server(site: Path | Callable[..., SiteHandler], port: int | None) -> SiteServer:
    """For a folder or a handler. With no port given, the default one, or any if that is taken."""
    handler = partial(SiteHandler, directory=str(site)) if isinstance(site, Path) else site
    try:
        return SiteServer(("127.0.0.1", DEFAULT_PORT if port is None else port), handler)
    except (OSError, OverflowError) as error:
        if port is None:
            return site_server(site, 0)
        raise BuildError(
            f"Port {port} cannot be used ({error}). Choose another with --port."
        ) from None
