"""The lines `@slide` and `@skip`, by which an author says how a lesson is presented.

Each becomes an attribute of the block after it, for scripts/slides/pagination.js.
"""

import re

from markdown_it.rules_block import StateBlock
from markupsafe import Markup

from boundarylab.lessons.blocks import text_of
from boundarylab.lessons.comments import DIVIDER
from boundarylab.lessons.report import Report

SKIP = "<!--@skip-->"  # as it stands in the HTML, until it is made an attribute
_LINE = re.compile(r"@(slide|skip)", re.IGNORECASE)
# An author's own comments are gone by now, so none can be taken for a mark.
_MARKED = re.compile(rf"((?:<!--@\w+-->(?:\s|{DIVIDER})*)+)(<[a-zA-Z][\w-]*)?")


def with_attributes(html: str) -> Markup:
    def moved(found: re.Match[str]) -> str:
        names = dict.fromkeys(_LINE.findall(found[1]))
        return found[2] + "".join(f" data-{name}" for name in names) if found[2] else ""

    return Markup(_MARKED.sub(moved, html))


def slide_mark(state: StateBlock, line: int, _: int, only_asking: bool) -> bool:
    typed = text_of(state, line).lower()
    if not _LINE.fullmatch(typed):
        return False
    if only_asking:
        return True
    if state.level:
        report: Report = state.env["report"]
        advice = " To leave out one step, write @step skip." * (typed == "@skip")
        report.mistake(line, f"{typed} goes between blocks, and not inside one.{advice}")
    else:
        state.push("html_block", "", 0).content = f"<!--{typed}-->"
    state.line = line + 1
    return True
