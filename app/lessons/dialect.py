"""A lesson's Markdown: CommonMark with formulas, cells, questions and staged figures."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from boundarylab.lessons import blocks, formulas, marks, slides, typesetting
from boundarylab.lessons.comments import DIVIDER, without_comments
from boundarylab.lessons.report import Report, line_of

_STOPS = tuple(".,:;?!)")
_LONGEST_UNBROKEN = 40  # characters of TeX that fit a line of a phone
# A file's name as it is typed between a link's brackets, spaces and all.
_FILE_NAME = re.compile(
    r"""(?!<|set:|mark:)(?:[^()"\n]|\([^()\n]*\))+?\.[A-Za-z]\w{1,6}(?:#\S*?)?(?=\s*\)|\s+["'])"""
)


def parse(source: str, report: Report) -> list[Token]:
    """The tokens, each with its line and with formulas typeset, and none of the author's notes."""

    def probe(text: str) -> list[Token]:
        # Tables are off, since they drop whatever a formula's | pushes past the last column.
        return _markdown(tables=False).parse(text, {"report": Report(report.path)})

    source = without_comments(source, probe, report)
    source, lifted = formulas.lifted(source, lambda text: map(_prose, probe(text)), report)
    lifted = typesetting.typeset(lifted, report)
    source = formulas.without_definitions(source, lifted)
    tokens = _markdown().parse(source, {"report": report, "formulas": lifted})
    tokens = [token for place, token in enumerate(tokens) if not _is_a_note(tokens, place)]
    for token in tokens:
        _number_lines(token)
        marks.apply(token.children or [], report)
    for token in walk(tokens):
        # A question's answers are kept under its words as they were typed.
        token.info = formulas.as_typed(token.info, lifted)
        token.content = formulas.as_typed(token.content, lifted)
        if token.type == "image":  # its description is plain text, and would lose a formula
            for piece in token.children or []:
                piece.type = "text" if piece.type == formulas.MATH else piece.type
    if macros := [each.tex for each in lifted if not each.html]:
        # They show nothing, but a notebook that is saved from the page needs them.
        tokens.append(raw(f'<template data-macros="{escape(" ".join(macros))}"></template>'))
    return tokens


def walk(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or []


def replaced(
    tokens: Sequence[Token], kind: str, make: Callable[[Token, list[Token]], list[Token]]
) -> list[Token]:
    """With each `:::` block of this kind made anew, from its first line's words and the rest."""
    stack: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == f"{kind}_open":
            stack.append([])
        elif token.type == f"{kind}_close":
            words, *inside = stack.pop()
            stack[-1] += make(words, inside)
        else:
            stack[-1].append(token)
    return stack[0]


def html(tokens: Sequence[Token]) -> Markup:
    return Markup(_markdown().renderer.render(tokens, _markdown().options, {}))


def raw(content: str, tag: str = "") -> Token:
    return Token("html_block", tag, 0, content=content)


def _is_a_note(tokens: list[Token], place: int) -> bool:
    token = tokens[place]
    if token.type == "html_block" and token.content.strip() == DIVIDER:
        # The paragraphs of a tight list have no tags, so only this keeps their words apart.
        return not (
            place and tokens[place - 1].type == "paragraph_close" and tokens[place - 1].hidden
        )
    return token.type == "front_matter"


def _prose(parent: Token) -> str:
    """Its words, without code, HTML and addresses."""
    parts = parent.children or []
    addresses = {
        n + 1 for n, part in enumerate(parts) if part.markup == "autolink" and part.nesting > 0
    }
    return "".join(
        part.content if part.type == "text" else _prose(part)
        for n, part in enumerate(parts)
        if n not in addresses
    )


def _number_lines(parent: Token) -> None:
    """The parser gives lines only to blocks."""
    line = line_of(parent)
    for part in parent.children or []:
        part.map = [line, line + 1]
        if part.type != formulas.MATH:
            line += part.type.endswith("break") + part.content.count("\n")
        if part.type == "code_inline" and part.content not in parent.content:
            wrapped = re.search(r"\s+".join(map(re.escape, part.content.split())), parent.content)
            line += wrapped[0].count("\n") if wrapped else 0


@cache
def _markdown(*, tables: bool = True) -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"typographer": True})
    markdown.enable(["strikethrough", "smartquotes"] + ["table"] * tables)
    markdown.inline.ruler.before("escape", formulas.MATH, formulas.inline)
    markdown.block.ruler.before("fence", formulas.MATH, formulas.displayed)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    for rule in (slides.slide_mark, blocks.container, blocks.cue, blocks.html_cell):
        markdown.block.ruler.before("table", rule.__name__, rule, {"alt": interrupts})
    markdown.use(front_matter_plugin)
    markdown.use(anchors_plugin, min_level=2, max_level=3, permalink=True, permalinkSymbol="#")
    lenient = vars(helpers) | {"parseLinkDestination": _destination}
    is_allowed = markdown.validateLink
    vars(markdown).update(
        helpers=SimpleNamespace(**lenient),
        # So that it is reported, and not left as text.
        validateLink=lambda address: address.startswith("file:") or is_allowed(address),
    )
    markdown.add_render_rule("fence", _fence)
    markdown.add_render_rule(formulas.MATH, _formula)
    return markdown


def _destination(text: str, start: int, limit: int) -> Any:
    """CommonMark ends an address at a space, and so leaves `![](my tree.png)` as text."""
    result = helpers.parseLinkDestination(text, start, limit)
    is_whole = result.ok and re.match(r"""\s*(\)|["']|$)|\s*\n""", text[result.pos : limit])
    if not is_whole and (name := _FILE_NAME.match(text, start, limit)):
        result.ok, result.str, result.pos = True, name[0], name.end()
    return result


def _fence(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    return str(renderer.fence(tokens, index, *rest)).replace("<pre>", '<pre tabindex="0">')


def _formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    if token.meta["is_displayed"]:  # it may scroll sideways, so the keyboard must reach it
        return f'<span class="display" tabindex="0">{token.meta["html"]}</span>'
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    is_short = len(token.content) <= _LONGEST_UNBROKEN
    if is_short and following and following.type == "text" and following.content.startswith(_STOPS):
        # Browsers would break the line between a formula and its full stop.
        stop, following.content = following.content[0], following.content[1:]
        return f'<span class="with-stop">{token.meta["html"]}{stop}</span>'
    return str(token.meta["html"])
