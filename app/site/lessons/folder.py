"""A teacher's folder: its lessons, its other files, and which of them are private."""

import os
import re
import unicodedata
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from boundarylab.site.lessons.report import Remark, suggestion
from boundarylab.site.publish import MANIFEST

PRIVATE_LIST = "private.txt"
_DRAFT = re.compile(r"""\A---\s*\n(?:(?!---).*\n)*?draft\s*:\s*["']?(true|yes)\b""", re.IGNORECASE)
_MARKS_OF_OTHER_FOLDERS = (MANIFEST, "pyvenv.cfg")  # a built site, and a Python environment


@dataclass(frozen=True)
class Folder:
    """As it was at one moment. Two that are equal give a lesson's text the same meaning."""

    path: Path
    names: tuple[str, ...]  # of its files, as paths within it
    patterns: tuple[str, ...]  # the lines of private.txt
    drafts: tuple[str, ...]

    @classmethod
    def read(cls, path: Path) -> "Folder":
        names = tuple(names_in(path))
        listing = next((name for name in names if name.lower() == PRIVATE_LIST), "")
        patterns = _loosely_read(path / listing).splitlines() if listing else []
        drafts = [n for n in names if is_lesson(n) and _DRAFT.match(_loosely_read(path / n))]
        return cls(path, names, tuple(line.strip() for line in patterns), tuple(drafts))

    def lessons(self, *, drafts: bool = False) -> list[str]:
        public = (name for name in self.names if is_lesson(name) and not self.is_private(name))
        return [name for name in public if drafts or name not in self.drafts]

    def is_private(self, name: str) -> bool:
        if name.lower() == PRIVATE_LIST:
            return True
        if not self.patterns:
            return False
        target, root = Path(os.path.realpath(self.path / name)), self.path.resolve()
        linked = target.relative_to(root).as_posix() if target.is_relative_to(root) else name
        return any(_matches(each, pattern) for pattern in self.patterns for each in {name, linked})

    def find(self, typed: str) -> str:
        """A file's true name, or nothing. Letter case counts on most hosts, and not on laptops."""
        if typed in self.names:
            return typed
        if Path(typed).anchor or ".." in Path(typed).parts:
            return ""
        alike = [name for name in self.names if _folded(name) == _folded(typed)]
        if len(alike) == 1:
            return alike[0]
        # Hidden files and linked folders are not listed, but may be asked for by name.
        return typed if not alike and os.path.isfile(self.path / typed) else ""  # noqa: PTH113

    def public_file(self, typed: str) -> str:
        """As `find`. Raises ValueError if there is no such file to publish."""
        name = self.find(typed)
        if not name and (typed == "." or any(n.startswith(f"{typed}/") for n in self.names)):
            raise ValueError(f"{typed} is a folder. Name one of its files.")
        if not name:
            public = [other for other in self.names if not self.is_private(other)]
            moved = [n for n in public if PurePosixPath(n).name == PurePosixPath(typed).name]
            advice = f" Did you mean {moved[0]}?" if moved else suggestion(typed, public)
            if not advice and re.match(r"www\.|[\w.-]+\.(com|org|edu|net|io)(/|$)", typed):
                advice = " An address on the web begins with https://."
            raise ValueError(f"There is no file {typed} in the lessons' folder.{advice}")
        if self.is_private(name):
            raise ValueError(f"{name} is kept private by {PRIVATE_LIST}, so no lesson can use it.")
        if name in self.drafts:
            raise ValueError(f"{name} is a draft, so it is not published. Take out `draft: true`.")
        return name

    def idle_patterns(self) -> list[Remark]:
        """A misspelt line would keep nothing private."""
        return [
            Remark(
                self.path / PRIVATE_LIST,
                number,
                f"No file is called {pattern}.{suggestion(pattern, self.names)}",
            )
            for number, pattern in enumerate(self.patterns, 1)
            if pattern
            and not re.search(r"^#|\*", pattern)
            and not any(_matches(name, pattern) for name in self.names)
        ]


def is_lesson(name: str) -> bool:
    return name.endswith(".md") and "/" not in name


def names_in(path: Path) -> list[str]:
    """Every file that may be a lesson or go with one."""
    names = []
    for parent, folders, files in os.walk(path):
        within = Path(parent).relative_to(path)
        if within.parts and any(mark in files for mark in _MARKS_OF_OTHER_FOLDERS):
            folders.clear()
            continue
        folders[:] = [
            n for n in folders if n[0] != "." and n not in ("__pycache__", "node_modules")
        ]
        names += [(within / name).as_posix() for name in files if name[0] != "."]
    return sorted(names)


def _matches(name: str, pattern: str) -> bool:
    """A pattern may name a file or a folder, at any depth. In doubt, more is kept private."""
    wanted = _folded(pattern).replace("\\", "/").removeprefix("./").strip("/")
    if not wanted or (wanted.startswith("#") and not name.startswith("#")):
        return False
    path = f"/{_folded(name)}/"
    return f"/{wanted}/" in path or fnmatchcase(path, f"*/{wanted}/*")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()  # macOS may store é as two characters


def _loosely_read(path: Path) -> str:
    """Whatever its encoding, since a misread line would publish what is private."""
    try:
        content = path.read_bytes()
    except OSError:
        if path.suffix == ".md":
            return ""  # Reading it as a lesson reports the cause.
        raise
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content.decode("utf-16", "replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")
