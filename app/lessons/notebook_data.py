"""Which files of its folder a notebook's code reads, and so which are published with it."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from boundarylab.lessons.folder import Folder, is_lesson

# A comment is matched so that nothing in it is taken for a string.
_STRING = re.compile(r"""#.*|('{3}|"{3})(?s:.*?)\1|(["'])((?:\\.|(?!\2).)*)\2""")
_BEFORE_AN_OUTPUT = re.compile(r"(\.to_\w+|\bsave\w*|\.dump|\.write_\w+)\(([\w.]+, *)?[rf]?$")
_AFTER_AN_OUTPUT = re.compile(r""" *, *(mode *= *)?["'][wx]""")
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import|import) +\(?([\w., ]+)", re.MULTILINE)
_NEVER_DATA = re.compile(r"(^|/)\.[^./]|\.ipynb$")  # hidden files, and notebooks with their outputs


class Named(NamedTuple):
    path: str  # within the folder, as the code spells it
    line: int  # of the code, from 0


class DataFiles:
    """Give it the code of each cell in turn."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._words: set[str] = set()  # in the strings so far, any of which may name a subfolder
        self._known: set[str] = set()  # what a cell above was given, or has written

    def new_in(self, code: str) -> list[Named]:
        found = []
        for path, line in [*self._in_strings(code), *self._imported(code)]:
            if path not in self._known and not is_lesson(path) and not _NEVER_DATA.search(path):
                self._known.add(path)
                found.append(Named(path, line))
                name = self._folder.find(path)
                if name.endswith(".py") and not self._folder.is_private(name):
                    module = (self._folder.path / name).read_text("utf-8", "replace")
                    found += [Named(each.path, line) for each in self.new_in(module)]
        return found

    def _in_strings(self, code: str) -> Iterator[Named]:
        strings = [found for found in _STRING.finditer(code) if found[3]]
        self._words.update(word for each in strings for word in re.split(r"[/\\]", each[3]))
        for string in strings:
            before, line = code[: string.start()], code.count("\n", 0, string.start())
            typed = posixpath.normpath(string[3])
            if not re.search(r"\w\.\w+$", typed):
                continue
            if _BEFORE_AN_OUTPUT.search(before) or _AFTER_AN_OUTPUT.match(code, string.end()):
                self._known.add(typed)  # The folder's copy is an old output.
            elif self._folder.find(typed) or typed.startswith("../"):
                yield Named(typed, line)
            elif "://" not in string[3]:
                yield from (Named(name, line) for name in self._joined(typed))

    def _joined(self, typed: str) -> Iterator[str]:
        """As by `Path("data") / "x.csv"`, `FOLDER + "/x.csv"` or `f"{FOLDER}/x.csv"`."""
        ending = "/" + typed.rpartition("}")[2].lstrip("/")
        for name in self._folder.names:
            if name.endswith(ending) and {*name.removesuffix(ending).split("/")} <= self._words:
                yield name

    def _imported(self, code: str) -> Iterator[Named]:
        for found in _IMPORT.finditer(code):
            for item in filter(str.strip, found[2].split(",")):
                parts = f"{found[1] or ''}.{item.split()[0]}".strip(".").split(".")
                stems = ["/".join(parts[: end + 1]) for end in range(len(parts))]
                names = [stem + ending for stem in stems for ending in (".py", "/__init__.py")]
                line = code.count("\n", 0, found.start())
                yield from (Named(name, line) for name in names if name in self._folder.names)
