"""A lesson's Markdown: CommonMark with formulas, cells, questions and staged figures."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from boundarylab.site import cells, downloads
from boundarylab.site.lessons import marks
from boundarylab.site.tools import STATIC, program, run

FIGURE_OPEN, FIGURE_CLOSE, CUE = "container_figure_open", "container_figure_close", "cue"
QUESTION_OPEN, QUESTION_CLOSE = "container_question_open", "container_question_close"
ASKING = ("choice", "number", "sentence")
_CUE_LINE = re.compile(r"@(\w+)(?:\s+(.*))?")
_STOPS = tuple(".,:;?!)")
_LONGEST_UNBROKEN = 40  # characters of TeX that fit a line of a phone
_DISPLAYED = ("math_block", "math_inline_double")


def parse(source: str) -> list[Token]:
    """The tokens, with their formulas typeset. A question's or a caption's words are children."""
    tokens = _markdown().parse(source)
    for token in tokens:
        if token.type in (QUESTION_OPEN, FIGURE_OPEN):
            _, *words = token.info.split(maxsplit=1)
            token.children = _markdown().parseInline("".join(words).strip())[0].children
        with located(token):
            marks.apply(token.children or [])
            for part in (token, *(token.children or [])):
                if part.type.startswith("math_"):
                    part.meta["tex"] = marks.in_tex(part.content)
    _typeset(tokens)
    return tokens


def html(tokens: Sequence[Token]) -> Markup:
    return Markup(_markdown().renderer.render(tokens, _markdown().options, {}))


def words_of(opening: Token) -> Markup:
    """A question, or a figure's caption."""
    return html([Token("inline", "", 0, children=opening.children)])


@contextmanager
def located(token: Token) -> Iterator[None]:
    """A mistake that is found meanwhile is reported with this token's line."""
    try:
        yield
    except ValueError as error:
        if not token.map or str(error).startswith("Line "):
            raise
        raise ValueError(f"Line {token.map[0] + 1}: {error}") from None


@cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"typographer": True})
    markdown.enable(["table", "strikethrough", "smartquotes"])
    markdown.use(front_matter_plugin)
    markdown.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    markdown.use(anchors_plugin, min_level=2, max_level=3, permalink=True, permalinkSymbol="#")
    markdown.use(container_plugin, "try", render=_try_this)
    markdown.use(container_plugin, "question", render=_question)
    markdown.use(container_plugin, "figure")
    markdown.block.ruler.before("table", CUE, _cue, {"alt": ["paragraph", "blockquote", "list"]})
    markdown.add_render_rule("fence", _fence)
    for kind in ("math_inline", *_DISPLAYED):
        markdown.add_render_rule(kind, _formula)
    return markdown


def _cue(state: StateBlock, line: int, _: int, only_asking: bool) -> bool:
    """A line such as `@step C=10`. Outside a figure or a question it is ordinary text."""
    found = _CUE_LINE.fullmatch(state.src[state.bMarks[line] : state.eMarks[line]].strip())
    if not found:
        return False
    edges = (QUESTION_OPEN, QUESTION_CLOSE) if found[1] in ASKING else (FIGURE_OPEN, FIGURE_CLOSE)
    if next((t.type for t in reversed(state.tokens) if t.type in edges), None) != edges[0]:
        return False
    if not only_asking:
        token = state.push(CUE, "", 0)
        token.markup, token.info, token.map = found[1], found[2] or "", [line, line + 1]
        state.line = line + 1
    return True


def _try_this(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    return '<div class="try"><b>Try this</b>' if tokens[index].nesting > 0 else "</div>"


def _question(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    if tokens[index].nesting < 0:
        return "</details>"
    return f'<details class="question"><summary>{words_of(tokens[index])}</summary>'


def _fence(renderer: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    if cells.is_cell(tokens[index].info):
        return cells.cell_html(tokens[index].content, tokens[index].info)
    return str(renderer.fence(tokens, index, *rest)).replace("<pre>", '<pre tabindex="0">')


def _formula(_: Any, tokens: Sequence[Token], index: int, *__: Any) -> str:
    token = tokens[index]
    if token.type in _DISPLAYED:  # it may scroll sideways, so the keyboard must reach it
        return f'<span class="display" tabindex="0">{token.meta["html"]}</span>'
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    is_short = len(token.content) <= _LONGEST_UNBROKEN
    if is_short and following and following.type == "text" and following.content.startswith(_STOPS):
        # Browsers would break the line between a formula and its full stop.
        stop, following.content = following.content[0], following.content[1:]
        return f'<span class="with-stop">{token.meta["html"]}{stop}</span>'
    return str(token.meta["html"])


def _typeset(tokens: list[Token]) -> None:
    everything = [part for token in tokens for part in (token, *(token.children or []))]
    formulas = [token for token in everything if token.type.startswith("math_")]
    if not formulas:
        return
    job = {
        "modules": str(downloads.node_modules()),
        "formulas": [(token.meta["tex"], token.type in _DISPLAYED) for token in formulas],
    }
    command = [program("node"), str(STATIC / "scripts" / "build" / "typeset.js")]
    typeset = json.loads(run(command, "The formulas could not be typeset.", feed=json.dumps(job)))
    for token, html in zip(formulas, typeset, strict=True):
        token.meta["html"] = html
