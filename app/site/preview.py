"""Serves a teacher's lessons from memory, and builds them again whenever a file is saved."""

import io
import json
import secrets
import time
import traceback
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple, NoReturn
from urllib.parse import unquote, urlsplit

from boundarylab.lessons.folder import names_in
from boundarylab.site.builder import Base
from boundarylab.site.edition import edition
from boundarylab.site.server import SiteHandler
from boundarylab.toolchain.assets import classic_script
from boundarylab.toolchain.tools import BuildError, Files, say

# Looking at a few files' dates costs little, and works on any disk and with any editor.
SECONDS_BETWEEN_LOOKS = 0.2
STATE, SCRIPT = ".preview/state", ".preview/reload.js"
_NOT_FOUND = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>Not found</title>'
    '<body><p>There is no such page yet. <a href="/">Go to the front page</a>.</p></body></html>'
)


class State(NamedTuple):
    files: Files
    version: str  # of the files. A page that has another one reloads.
    mistakes: str = ""
    warnings: tuple[str, ...] = ()


class Preview:
    def __init__(self, base: Base, folder: Path, *, solutions: bool = True) -> None:
        self._base, self._folder, self._solutions = base, folder, solutions
        self._fixed = base.assets.files | {
            SCRIPT: classic_script("preview/reload.js").encode(),
            "service-worker.js": classic_script("preview/no-worker.js").encode(),
        }
        self._listing = ""
        self.state = State({}, "")  # replaced whole, since other threads read it
        self._rebuild()
        if not self.state.files:
            self.state = self.state._replace(files=self._fixed | base.named_files())

    def watch(self) -> NoReturn:
        while True:
            time.sleep(SECONDS_BETWEEN_LOOKS)
            self.catch_up()

    def catch_up(self) -> None:
        seen = self._look()
        if seen == self._built_from:
            return
        while True:  # An editor may save in several steps.
            time.sleep(SECONDS_BETWEEN_LOOKS / 2)
            before, seen = seen, self._look()
            if seen == before:
                break
        self._rebuild()
        verdict = "The page stays as it was." if self.state.mistakes else "Rebuilt."
        say(f"{time.strftime('%H:%M:%S')} {verdict}")

    def _look(self) -> dict[str, tuple[int, int]]:
        seen = {}
        for name in names_in(self._folder):
            with suppress(OSError):
                status = (self._folder / name).stat()
                seen[name] = (status.st_mtime_ns, status.st_size)
        return seen

    def _rebuild(self) -> None:
        self._built_from = self._look()
        try:
            built = edition(self._base, self._folder, solutions=self._solutions, drafts=True)
        except Exception as error:  # Whatever it is, the next save may mend it.
            mistakes = str(error) if isinstance(error, BuildError) else traceback.format_exc()
            say(mistakes)
            self.state = self.state._replace(mistakes=mistakes, warnings=())
            return
        if built.listing != self._listing:
            say(built.listing)
        for warning in built.warnings:
            say(warning)
        files, self._listing = self._fixed | built.named, built.listing
        version = self.state.version if files == self.state.files else secrets.token_hex(6)
        self.state = State(files, version, "", tuple(built.warnings))


class PreviewHandler(SiteHandler):
    def __init__(self, *arguments: Any, preview: Preview) -> None:
        self._preview = preview
        super().__init__(*arguments)

    def is_for_any_origin(self) -> bool:
        """What the build says can quote a solution or name a private file."""
        return self._name() != STATE

    def send_head(self) -> io.BytesIO:
        state, name, status = self._preview.state, self._name(), HTTPStatus.OK
        if name == STATE:
            content = json.dumps(state._asdict() | {"files": None}).encode()
        elif name in state.files:
            content = state.files[name]
        else:
            name, content, status = "missing.html", _NOT_FOUND.encode(), HTTPStatus.NOT_FOUND
        if name.endswith(".html") and b"</body>" in content:
            tag = f'<script src="/{SCRIPT}" data-version="{state.version}"></script></body>'
            before, _, after = content.rpartition(b"</body>")
            content = before + tag.encode() + after
        self.send_response(status)
        self.send_header("Content-Type", self.guess_type(name))
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return io.BytesIO(content)

    def _name(self) -> str:
        return unquote(urlsplit(getattr(self, "path", "")).path).removeprefix("/") or "index.html"
