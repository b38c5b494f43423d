"""Turns a lesson's ```cell fence into a <boundary-cell>."""

import re
import shlex
from collections.abc import Sequence
from html import escape
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import quote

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


class Cell(NamedTuple):
    starter: str
    check: str
    hints: list[str]
    solution: str


def markers(source: str) -> list[tuple[str, int]]:
    """The name and the line, from 0, of each `# %% check` and its like."""
    found = _MARKER.finditer(source)
    return [(each[1], source.count("\n", 0, each.start())) for each in found]


def faults(source: str) -> list[tuple[int, str]]:
    """What is wrong with a fence's sections, and on which of its lines."""
    found, seen = [], set()
    for (name, line), text in zip(markers(source), _MARKER.split(source)[2::2], strict=True):
        if name not in SECTIONS:
            advice = "Use check, hint or solution, as in # %% check."
            found.append((line, f"A cell has no section {name!r}. {advice}"))
        elif not text.strip():
            found.append((line, f"A cell's {name} is empty."))
        elif name in seen and name != "hint":
            found.append((line, f"A cell can have only one {name}."))
        seen.add(name)
    return found


def parse_cell(source: str) -> Cell:
    """Split a fence at its lines `# %% check`, `# %% hint` and `# %% solution`."""
    for _, text in faults(source):
        raise ValueError(text)
    starter, *rest = (piece.strip("\n").rstrip() for piece in _MARKER.split(source))
    parts: dict[str, list[str]] = {name: [] for name in SECTIONS}
    for name, text in zip(rest[::2], rest[1::2], strict=True):
        parts[name].append(text)
    hints = [_NOTE.sub(r"\1", hint).strip("\n") for hint in parts["hint"]]
    return Cell(starter, "".join(parts["check"]), hints, "".join(parts["solution"]))


def kind_of(info: str) -> str:
    """What a fence with these words after its backticks is: "cell", "figure", or neither."""
    opening = _OPENING.match(info)
    return (opening[1] or opening[2]).lower() if opening else ""


def is_cell(info: str) -> bool:
    return kind_of(info) == "cell"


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


def cell_html(source: str, info: str = "cell") -> str:
    return element(parse_cell(source), parse_attributes(info))


def element(cell: Cell, attributes: dict[str, str]) -> str:
    """The starter is the element's only text, so it reads and prints before any script runs."""
    if "files" in attributes:
        attributes = attributes | {"files": ",".join(quote(str(p)) for p in paths(attributes))}
    opening = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
    hints = [("hint", hint) for hint in cell.hints]
    templates = "".join(
        f"<template data-{name}>{escape(text, quote=False)}</template>"
        for name, text in [("check", cell.check), *hints, ("solution", cell.solution)]
        if text
    )
    starter = f'<pre style="white-space:pre-wrap"><code>{escape(cell.starter, quote=False)}</code>'
    return f"<boundary-cell{opening}>{starter}</pre>{templates}</boundary-cell>\n"
