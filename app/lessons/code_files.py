"""Which files of its folder some code imports or reads, and so which are published with it."""

import posixpath
import re
from collections.abc import Iterator

from boundarylab.lessons.folder import Folder, is_lesson

# A comment is matched so that nothing in it is taken for a string.
_STRING = re.compile(r"""#.*|('{3}|"{3})(?s:.*?)\1|(["'])((?:\\.|(?!\2).)*)\2""")
_BEFORE_AN_OUTPUT = re.compile(r"(\.to_\w+|\bsave\w*|\.dump|\.write_\w+)\(([\w.]+, *)?[rf]?$")
_AFTER_AN_OUTPUT = re.compile(r""" *, *(mode *= *)?["'][wx]""")
_IMPORT = re.compile(
    r"(?:^|;)[ \t]*(?:from +(\.*)([\w.]*) +)?import +(?:\(([^)]*)|([\w., *]+))", re.MULTILINE
)
_NEVER_DATA = re.compile(r"(^|/)\.[^./]|\.ipynb$")  # hidden files, and notebooks with their outputs

Named = tuple[str, int]  # a path within the folder, as the code spells it, and its line, from 0


def imported_modules(code: str, folder: Folder) -> list[str]:
    return [path for path, _ in CodeFiles(folder, only_modules=True).new_in(code)]


class CodeFiles:
    """Give it the code of each cell in turn."""

    def __init__(self, folder: Folder, *, only_modules: bool = False) -> None:
        self._folder, self._only_modules = folder, only_modules
        self._words: set[str] = set()  # in the strings so far, any of which may name a subfolder
        self._known: set[str] = set()  # what a cell above was given, or has written

    def new_in(self, code: str, module: str = "") -> Iterator[Named]:
        """With what its modules need in turn."""
        data = [] if self._only_modules else self._in_strings(code)
        for path, line in [*data, *self._imported(code, module)]:
            if path not in self._known and not is_lesson(path) and not _NEVER_DATA.search(path):
                self._known.add(path)
                yield path, line
                name = self._folder.find(path)
                if name.endswith(".py") and not self._folder.is_private(name):
                    text = (self._folder.path / name).read_text("utf-8", "replace")
                    yield from ((needed, line) for needed, _ in self.new_in(text, name))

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
                yield typed, line
            elif "://" not in string[3]:
                yield from ((name, line) for name in self._joined(typed))

    def _joined(self, typed: str) -> Iterator[str]:
        """As by `Path("data") / "x.csv"`, `FOLDER + "/x.csv"` or `f"{FOLDER}/x.csv"`."""
        ending = "/" + typed.rpartition("}")[2].lstrip("/")
        for name in self._folder.names:
            if name.endswith(ending) and {*name.removesuffix(ending).split("/")} <= self._words:
                yield name

    def _imported(self, code: str, module: str) -> Iterator[Named]:
        for found in _IMPORT.finditer(re.sub("#.*", "", code)):
            dots, package, bracketed, bare = found.groups("")
            above = [*module.split("/")[: -len(dots)], package]  # With no dots, it is the package.
            line = found.string.count("\n", 0, found.start())
            for item in filter(str.strip, (bracketed + bare).split(",")):
                parts = re.findall(r"\w+", ".".join([*above, item.split()[0]]))
                stems = ["/".join(parts[: end + 1]) for end in range(len(parts))]
                names = [stem + ending for stem in stems for ending in (".py", "/__init__.py")]
                yield from ((name, line) for name in names if name in self._folder.names)
