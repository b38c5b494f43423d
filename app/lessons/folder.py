"""A teacher's folder: its lessons, its other files, and which of them are private."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons import private
from boundarylab.lessons.notebook_file import SUFFIX, read_cells
from boundarylab.lessons.private import folded
from boundarylab.lessons.report import Remark
from boundarylab.toolchain.tools import MANIFEST

# Any value but a plain no makes a draft.
_DRAFT = re.compile(
    r"""\A---.*\n(?:(?!---).*\n)*?[ "']*draft\W*:(?!\W*(false|no)\b)""", re.IGNORECASE
)
_MARKS_OF_OTHER_FOLDERS = (MANIFEST, "pyvenv.cfg")  # a built site, and a Python environment


@dataclass(frozen=True)
class Folder:
    """As it was at one moment. Two that are equal give a lesson's text the same meaning."""

    path: Path
    names: tuple[str, ...]  # of its files, as paths within it
    patterns: tuple[str, ...]  # from private.txt
    drafts: tuple[str, ...]
    mistakes: tuple[Remark, ...]  # in private.txt

    @classmethod
    def read(cls, path: Path) -> "Folder":
        names = tuple(names_in(path))
        listing = next((name for name in names if name.lower() == private.LIST), "")
        patterns, mistakes = private.read(path / listing, names) if listing else ([], [])
        drafts = [name for name in names if is_lesson(name) and _is_draft(path / name)]
        return cls(path, names, tuple(patterns), tuple(drafts), tuple(mistakes))

    def lessons(self, *, drafts: bool = False) -> list[str]:
        public = (name for name in self.names if is_lesson(name) and not self.is_private(name))
        return [name for name in public if drafts or name not in self.drafts]

    def is_private(self, name: str) -> bool:
        target, root = Path(os.path.realpath(self.path / name)), self.path.resolve()
        linked = target.relative_to(root).as_posix() if target.is_relative_to(root) else name
        is_listed = any(private.matches(each, p) for p in self.patterns for each in {name, linked})
        return is_listed or name.lower() == private.LIST

    def find(self, typed: str) -> str:
        """A file's true name, or nothing. Letter case counts on most hosts, and not on laptops."""
        if typed in self.names:
            return typed
        if Path(typed).anchor or ".." in Path(typed).parts:
            return ""
        alike = [name for name in self.names if folded(name) == folded(typed)]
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
            advice = did_you_mean(typed, public)
            if typed.startswith("www."):
                advice = " An address on the web begins with https://."
            raise ValueError(f"There is no file {typed} in the lessons' folder.{advice}")
        if self.is_private(name):
            raise ValueError(f"{name} is kept private by {private.LIST}, so no lesson can use it.")
        if name in self.drafts:
            raise ValueError(f"{name} is a draft, so it is not published. Take out `draft: true`.")
        return name


def is_lesson(name: str) -> bool:
    return name.endswith((".md", SUFFIX)) and "/" not in name


def stem_of(lesson: str) -> str:
    return lesson.rpartition(".")[0]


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


def _is_draft(lesson: Path) -> bool:
    try:
        if lesson.suffix == SUFFIX:
            return any(_DRAFT.match(cell.source) for cell in read_cells(lesson)[:1])
        return bool(_DRAFT.match(lesson.read_text("utf-8-sig", "replace")))
    except (OSError, ValueError):  # Reading it as a lesson reports the cause.
        return False
