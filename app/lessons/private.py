"""`private.txt`, which lists what must not be published. Any doubt about it stops the build."""

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from charset_normalizer import from_bytes

from boundarylab.core.spelling import did_you_mean
from boundarylab.lessons.report import Remark
from boundarylab.toolchain.tools import BuildError

LIST = "private.txt"
_NOTE = re.compile(r"^#.*|#(\s.*|[^.]*)$")  # but `#2.pdf` is the end of a name
_QUOTES = "\"'`“”‘’"
_DOCUMENTS = ("", ".txt", ".text", ".rtf", ".doc", ".docx", ".odt", ".pages")


def read(path: Path, names: Sequence[str]) -> tuple[list[str], list[Remark]]:
    """The list's patterns, and its mistakes. A line that is misread matches no file."""
    patterns, mistakes = [], []
    for number, line in enumerate(lines_in(path), 1):
        is_a_name = any(matches(name, _pattern(line)) for name in names)  # which may hold a #
        typed = (line if is_a_name else _NOTE.sub("", line.strip())).strip()
        if not typed:
            continue
        patterns.append(pattern := _pattern(typed))
        # Empty, hidden and linked folders are not among the names.
        is_there = not pattern.startswith("..") and os.path.lexists(path.parent / pattern)
        if pattern in ("", ".") or not (is_there or any(matches(n, pattern) for n in names)):
            text = f"No file matches {typed}, so this line keeps nothing private."
            mistakes.append(Remark(path, number, text + did_you_mean(pattern, names), True))
        elif folded(f"{typed}.md") in map(folded, names) and "*" not in typed:
            text = f"Write {typed}/ for the folder, or {typed}.md for the lesson."
            mistakes.append(Remark(path, number, text, True))
    return patterns, mistakes


def lines_in(path: Path) -> list[str]:
    """Those of a list, in whichever encoding it was saved."""
    try:
        return str(from_bytes(path.read_bytes()).best()).splitlines()
    except OSError as error:
        raise BuildError(f"{path} cannot be read: {error.strerror}.") from None


def strays(folder: Path, unused: Iterable[str]) -> Iterator[Remark]:
    """Files that may be meant as the list, but have another name or are in another place."""
    others, beside = list(unused), [path.name for path in folder.iterdir() if path.is_file()]
    if LIST not in map(folded, beside):
        others += [name for name in beside if name.startswith(".")]
        others += [f"../{LIST}"] * (folder / ".." / LIST).is_file()
    for name in others:
        file = PurePosixPath(name.lower())
        is_like = "private" in file.name or did_you_mean(file.name, [LIST])
        if is_like and (file.suffix in _DOCUMENTS or file.name == "private.md"):
            text = (
                f"This keeps nothing private. The list must be plain text, called {LIST}, "
                "in the lessons' own folder. If this is no list, name it there."
            )
            yield Remark(folder / name, 0, text, True)


def matches(name: str, pattern: str) -> bool:
    """A pattern may name a file or a folder, at any depth."""
    path, wanted = f"/{folded(name)}/", f"/{folded(pattern)}/"
    return wanted in path or fnmatchcase(path, f"*{wanted}*")


def folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()  # macOS may store é as two characters


def _pattern(typed: str) -> str:
    path = posixpath.normpath(typed.strip().strip(_QUOTES).strip().replace("\\", "/"))
    return path.strip("/").removeprefix("**/").replace("**/", "*")
