"""Turns a lesson's ```cell fence into a <boundary-cell>."""

import re
from html import escape
from typing import NamedTuple

_MARKER = re.compile(r"^#[ \t]*%%[ \t]*(.*?)[ \t]*$", re.MULTILINE)


class Cell(NamedTuple):
    starter: str
    check: str
    hints: list[str]
    solution: str


def parse_cell(source: str) -> Cell:
    """Split a fence at its lines `# %% check`, `# %% hint` and `# %% solution`."""
    starter, *rest = (piece.strip("\n").rstrip() for piece in _MARKER.split(source))
    parts: dict[str, list[str]] = {"check": [], "hint": [], "solution": []}
    for name, text in zip(rest[::2], rest[1::2], strict=True):
        if name not in parts:
            raise ValueError(f"A cell has no section {name!r}. Use check, hint or solution.")
        if not text:
            raise ValueError(f"A cell's {name} is empty.")
        if parts[name] and name != "hint":
            raise ValueError(f"A cell can have only one {name}.")
        parts[name].append(text)
    return Cell(starter, "".join(parts["check"]), parts["hint"], "".join(parts["solution"]))


def cell_html(source: str) -> str:
    """The starter is the element's only text, so it reads and prints before any script runs."""
    cell = parse_cell(source)
    hints = [("hint", hint) for hint in cell.hints]
    templates = "".join(
        f"<template data-{name}>{escape(text, quote=False)}</template>"
        for name, text in [("check", cell.check), *hints, ("solution", cell.solution)]
        if text
    )
    starter = f'<pre style="white-space:pre-wrap"><code>{escape(cell.starter, quote=False)}</code>'
    return f"<boundary-cell>{starter}</pre>{templates}</boundary-cell>\n"
