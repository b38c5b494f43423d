"""A lesson's Markdown: CommonMark with formulas, cells, questions and staged figures."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from boundarylab.lessons import formulas, marks, typesetting
from boundarylab.lessons.blocks import blocks_plugin
from boundarylab.lessons.comments import DIVIDER, without_comments
from boundarylab.lessons.report import Report, line_of
from boundarylab.lessons.slides import slides_plugin

_STOPS = tuple(".,:;?!)")
_LONGEST_UNBROKEN = 40  # characters of TeX that fit a line of a phone
# A file's name as it is typed between a link's brackets, spaces and all.
_FILE_NAME = re.compile(
    r"""(?!<|set:|mark:)(?:[^()"\n]|\([^()\n]*\))+?\.[A-Za-z]\w{1,6}(?:#\S*?)?(?=\s*\)|\s+["'])"""
)


def parse(source: str, report: Report) -> list[Token]:
    """The tokens, each with its line and with formulas typeset, and none of the author's notes.

    The words after `::: question` and its like are the children of the block's first token.
    """

    def probe(text: str) -> list[Token]:
        # Tables are off, since they drop whatever a formula's | pushes past the last column.
        return _tokens(_markdown(tables=False), text, {"report": Report(report.path)})

    source = without_comments(source, probe, report)
    source, lifted = formulas.lifted(source, lambda text: map(_prose, probe(text)), report)
    typeset = typesetting.typeset(lifted, report)
    env = {"report": report, "formulas": lifted, "typeset": typeset}
    tokens = _tokens(_markdown(), formulas.without_definitions(source, typeset), env)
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
    if macros := [each.tex for each, shown in zip(lifted, typeset, strict=True) if not shown]:
        # They show nothing, but a notebook that is saved from the page needs them.
        tokens.append(raw(f'<template data-macros="{escape(" ".join(macros))}"></template>'))
    return tokens


def walk(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from token.children or []


def inside(tokens: Sequence[Token], opening: int) -> list[Token]:
    """The tokens between the one at this place and the one that closes it."""
    level = tokens[opening].level
    later = range(opening + 1, len(tokens))
    end = next(n for n in later if tokens[n].nesting < 0 and tokens[n].level == level)
    return list(tokens[opening + 1 : end])


def html(tokens: Sequence[Token]) -> Markup:
    return Markup(_markdown().renderer.render(tokens, _markdown().options, {}))


def raw(content: str, level: int = 0) -> Token:
    return Token("html_block", "", 0, content=content, level=level)


def words_of(opening: Token) -> Markup:
    """A question, or a figure's caption."""
    return html([Token("inline", "", 0, children=opening.children)])


def _is_a_note(tokens: list[Token], place: int) -> bool:
    token = tokens[place]
    if token.type == "html_block" and token.content.strip() == DIVIDER:
        # The paragraphs of a tight list have no tags, so only this keeps their words apart.
        return not (
            place and tokens[place - 1].type == "paragraph_close" and tokens[place - 1].hidden
        )
    return token.type == "front_matter"


def _tokens(markdown: MarkdownIt, text: str, env: dict[str, Any]) -> list[Token]:
    tokens = markdown.parse(text, env)
    for token in tokens:
        if "words" in token.meta:
            token.content = token.meta["words"]
            token.children = markdown.parseInline(token.content, env)[0].children
    return tokens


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
    markdown.use(front_matter_plugin).use(formulas.formulas_plugin).use(blocks_plugin)
    markdown.use(slides_plugin)
    markdown.use(anchors_plugin, min_level=2, max_level=3, permalink=True, permalinkSymbol="#")
    lenient = vars(helpers) | {"parseLinkDestination": _destination}
    is_allowed = markdown.validateLink
    vars(markdown).update(
        helpers=SimpleNamespace(**lenient),
        # So that it is reported, and not left as text.
        validateLink=lambda address: address.startswith("file:") or is_allowed(address),
    )
    for edge in ("open", "close"):
        markdown.add_render_rule(f"container_try_{edge}", _try_this)
        markdown.add_render_rule(f"container_question_{edge}", _question)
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


def _try_this(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    if token.nesting < 0:
        return "</div>"
    has_words = token.content.lower().strip(" .:!") not in ("", "this", "it")
    return '<div class="try"><b>Try this</b>' + (f"<p>{words_of(token)}</p>" if has_words else "")


def _question(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    if tokens[index].nesting < 0:
        return "</details>"
    return f'<details class="question"><summary>{words_of(tokens[index])}</summary>'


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
