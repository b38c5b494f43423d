"""A lesson's code cell: how its ```cell fence is read, and the <boundary-cell> that it makes."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import accumulate
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

from boundarylab.lessons import elements

ATTRIBUTES = ("id", "files", "session", "errors", "was")
SECTIONS = ("check", "hint", "solution")
# `# %% name`. A line that comes close to that is taken whole and refused, lest a solution be shown.
_MARKER = re.compile(
    r"^(?:#[ \t]*%%[ \t]*|(?=[ \t#]*%[% ]*(?:check|hint|solution)s?:?[ \t]*$))(.*?)[ \t]*$",
    re.MULTILINE | re.IGNORECASE,
)
# `cell` or `figure`, with or without its language before or after it.
_OPENING = re.compile(
    r"\s*(?:(?:python3?|py)[ -]+(cell|figure)|(cell|figure)(?: +(?:python3?|py))?)(?!\S)", re.I
)
_NOTE = re.compile(r"(`[^`]*`)|[ \t]*<!--.*?-->", re.DOTALL)


class Section(NamedTuple):
    name: str  # "starter", or what follows `# %%`
    text: str
    line: int  # where the text begins, which is at the end of its marker


@dataclass
class Cell:
    sections: list[Section]
    line: int = 0
    attributes: dict[str, str] = field(default_factory=dict)
    files: list[str] = field(default_factory=list)  # as paths within the folder, or as addresses

    def __post_init__(self) -> None:
        self.starter, self.check, self.solution = (
            "\n".join(self._texts(name)) for name in ("starter", "check", "solution")
        )
        self.hints = [_NOTE.sub(r"\1", hint).strip("\n") for hint in self._texts("hint")]

    def line_of(self, name: str, within: int = 1) -> int:
        """Where a line of a section's code, counted from 1, is in the lesson."""
        _, text, line = next(each for each in self.sections if each.name == name)
        return line + len(text) - len(text.lstrip("\n")) + max(within - 1, 0)

    def _texts(self, name: str) -> list[str]:
        return [each.text.strip("\n").rstrip() for each in self.sections if each.name == name]


def sections_of(source: str, line: int = 0) -> list[Section]:
    """Split a fence at its lines `# %% check`, `# %% hint` and their like."""
    pieces = ["starter", *_MARKER.split(source)]
    lines = accumulate((text.count("\n") for text in pieces[1::2]), initial=line)
    return list(map(Section, pieces[::2], pieces[1::2], lines))


def faults(sections: Sequence[Section]) -> Iterator[tuple[int, str]]:
    """What is wrong with them, and on which line."""
    seen = set()
    for name, text, line in sections[1:]:
        if name not in SECTIONS:
            advice = "Use check, hint or solution, as in # %% check."
            yield line, f"A cell has no section {name!r}. {advice}"
        elif not text.strip():
            yield line, f"A cell's {name} is empty."
        elif name in seen and name != "hint":
            yield line, f"A cell can have only one {name}."
        seen.add(name)


def kind_of(info: str) -> str:
    """What a fence with these words after its backticks is: "cell", "figure", or neither."""
    opening = _OPENING.match(info)
    return (opening[1] or opening[2]).lower() if opening else ""


def parse_attributes(info: str, takes: Sequence[str] = ATTRIBUTES) -> dict[str, str]:
    """Read a fence's first line, as in `cell id=relu files=heart.csv,"my notes.txt"`."""
    kind = kind_of(info)
    words = shlex.shlex(_OPENING.sub("", info, count=1), posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    try:
        pairs = list(words)
    except ValueError:
        raise ValueError(f"A quote is not closed in ```{info}") from None
    attributes: dict[str, str] = {}
    for pair in pairs:
        name, _, value = pair.partition("=")
        if name not in takes or not value:
            raise ValueError(
                f"A {kind} cannot take {pair!r}. It takes {'=, '.join(takes[:-1])}= and "
                f"{takes[-1]}=, with no spaces outside quotes, as in ```{kind} id=relu "
                "files=a.csv,b.csv"
            )
        if name in attributes:
            raise ValueError(f"A {kind} can have only one {name}=.")
        if name == "errors" and value != "allowed":
            raise ValueError(f"Write errors=allowed, and not {pair}.")
        attributes[name] = value
    return attributes


def paths(attributes: dict[str, str]) -> list[PurePosixPath]:
    """Those in `files=`."""
    listed = (path.strip() for path in attributes.get("files", "").split(","))
    return [PurePosixPath(path) for path in listed if path]


def element(cell: Cell, *, solutions: bool = True) -> str:
    """The starter is the element's only text, so it reads and prints before any script runs."""
    given = dict(cell.attributes)
    if "files" in given:
        given["files"] = ",".join(quote(str(path)) for path in paths(given))
    hints = [("hint", hint) for hint in cell.hints]
    templates = "".join(
        f"<template data-{name}>{escape(text, quote=False)}</template>"
        for name, text in [("check", cell.check), *hints, ("solution", cell.solution * solutions)]
        if text
    )
    starter = f'<pre style="white-space:pre-wrap"><code>{escape(cell.starter, quote=False)}</code>'
    tag = elements.start_tag("boundary-cell", given.items())
    return f"{tag}{starter}</pre>{templates}</boundary-cell>\n"
