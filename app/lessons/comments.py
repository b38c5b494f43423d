"""Takes an author's notes out of a lesson, before anything that they hold can be read as markup."""

import re
from collections.abc import Callable

from markdown_it.token import Token

from boundarylab.lessons.report import Report

# A comment on lines of its own parts the blocks around it. This is left to do the same.
DIVIDER = "<!---->"
_OPENING = re.compile(r"(?<!\\)<! ?(?:--|[–—])")
_CLOSING = re.compile(r"-->|[–—]>")  # word processors make a dash of two hyphens
_PROBE = "\ue000"
_CODE = ("fence", "code_block", "code_inline")
_ROW_OR_ITEM = re.compile(r"[ \t]*(\||[-*+] |\d+[.)] )")


def without_comments(source: str, parse: Callable[[str], list[Token]], report: Report) -> str:
    """The text that is left. The report is told where each of its lines stood in the file."""
    file_lines = report.file_lines = list(range(1, source.count("\n") + 2))
    start = 0
    while opening := _OPENING.search(source, start):
        start, line = opening.start(), source.count("\n", 0, opening.start())
        holder = _holder(source, opening.end(), parse)
        if holder and holder.type in _CODE:
            start = opening.end()
            continue
        end = _end(source, opening, line, report)
        line_start = source.rfind("\n", 0, start) + 1
        line_end = source.find("\n", end) + 1 or len(source)
        is_alone = not (source[line_start:start] + source[end:line_end]).strip()
        is_block = holder and holder.type == "html_block" and holder.map and holder.map[0] == line
        left = ""
        if is_alone and is_block and not _is_amid_rows(source, line_start, line_end, end - start):
            left = DIVIDER
        elif is_alone:
            start, end = line_start, line_end
        elif not source[line_start:start].strip():
            end = line_end - len(source[end:line_end].lstrip(" \t"))
        # The words that follow a comment keep their line's number, unless others came before it.
        first = line + bool(source[line_start:start].strip())
        del file_lines[first : first + source.count("\n", start, end)]
        source, start = source[:start] + left + source[end:], start + len(left)
    return source


def _holder(source: str, place: int, parse: Callable[[str], list[Token]]) -> Token | None:
    """The innermost token that this place is in. Only the parser knows what is code."""
    paragraph_end = source.find("\n\n", place) + 1 or len(source)
    tokens = parse(source[:place] + _PROBE + source[place:paragraph_end])
    parts = (part for token in tokens for part in (*(token.children or []), token))
    return next((part for part in parts if _PROBE in part.content), None)


def _end(source: str, opening: re.Match[str], line: int, report: Report) -> int:
    closing = _CLOSING.search(source, opening.end() - 2)
    inner = _OPENING.search(source, opening.end(), closing.start() if closing else len(source))
    paragraph_end = source.find("\n\n", opening.end())
    if closing and not (inner and 0 <= paragraph_end < inner.start()):
        return closing.end()
    report.mistake(line, "This comment does not end. Put --> after it, before any other <!--.")
    return paragraph_end if paragraph_end >= 0 else len(source)


def _is_amid_rows(source: str, line_start: int, line_end: int, length: int) -> bool:
    """Whether a note stands within a table or a list. An empty one is meant to part two lists."""
    follows_text = line_start > 1 and source[line_start - 2] != "\n"
    return length > len("<!-- -->") and follows_text and bool(_ROW_OR_ITEM.match(source, line_end))
