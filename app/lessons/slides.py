"""The lines `@slide` and `@skip`, by which an author says how a lesson is presented.

Each becomes an attribute of the block after it, for scripts/slides/pagination.js.
"""

import re
from collections.abc import Callable, Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from markupsafe import Markup

from boundarylab.lessons.blocks import text_of
from boundarylab.lessons.comments import DIVIDER
from boundarylab.lessons.report import Report, line_of

_LINE = re.compile(r"@(slide|skip)", re.IGNORECASE)
# An author's own comments are gone by now, so none can be taken for a mark.
_MARKED = re.compile(rf"((?:<!--@\w+-->(?:\s|{DIVIDER})*)+)(<[a-zA-Z][\w-]*)?")


def slides_plugin(markdown: MarkdownIt) -> None:
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    markdown.block.ruler.before("container", "slide_mark", _mark, {"alt": interrupts})


def skipping(tokens: Sequence[Token], is_skipped: Callable[[int], bool]) -> list[Token]:
    """With `@skip` before each block on such a line. A heading stays, for its section's sake."""
    marked = []
    for token in tokens:
        is_block = token.map and not token.level and token.type != "heading_open"
        if is_block and is_skipped(line_of(token)):
            marked.append(_token("@skip", line_of(token)))
        marked.append(token)
    return marked


def _token(mark: str, line: int) -> Token:
    return Token("html_block", "", 0, map=[line, line + 1], content=f"<!--{mark}-->", block=True)


def with_attributes(html: str) -> Markup:
    def moved(found: re.Match[str]) -> str:
        names = dict.fromkeys(_LINE.findall(found[1]))
        return found[2] + "".join(f" data-{name}" for name in names) if found[2] else ""

    return Markup(_MARKED.sub(moved, html))


def _mark(state: StateBlock, line: int, _: int, only_asking: bool) -> bool:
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
        state.tokens.append(_token(typed, line))
    state.line = line + 1
    return True
