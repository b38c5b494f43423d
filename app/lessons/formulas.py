"""Takes a lesson's formulas out of its text, so that Markdown cannot cut them or change them.

Each leaves a stand-in on one line. The parser's rules make a token of it, from `state.env`.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from boundarylab.lessons.blocks import text_of
from boundarylab.lessons.report import Report

MATH = "math"  # the type of a formula's token
_STAND_IN = re.compile(r"\$\ue000(\d+)\$")
_PROBE = re.compile(r"\ue001(\d+)\ue001")
_OPENING = re.compile(
    r"\\[\\$]|(\$\$?|\\[(\[]|\\begin\{[A-Za-z]+\*?\}"
    r"|^\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b)",
    re.MULTILINE,
)
_CLOSINGS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
_TEX_SIGN = re.compile(r"\\[A-Za-z]|[\^=]|(?<!\\)[_{]")
_SURELY_TEX = re.compile(r" ?\\[A-Za-z]|\w+[\^_]")
# What follows the sign in `| $5 |`, `| Cost ($) |` or `| In $ |`.
_ENDS_A_CELL = re.compile(r"([\d.,]+[kM]?|\)|\s+\w+)?\s+\|\s|([\d.,]+|\))\|[^|]*$")
# An unended formula stops before one of the lesson's own lines, or a paragraph of words.
_LESSON_LINE = r"\n[ >]*(:::|```|@[a-z]{4})"
_BLANK_LINE = r"\n[ \t>]*\n"
_WORDS = r"(#+ |\$\$.*\S|[^\\^_={}$\n]*[A-Za-z]{2} [A-Za-z]{2}|[A-Za-z]{3,}[.:]\n)"
_PAST_INLINE = re.compile(f"{_LESSON_LINE}|{_BLANK_LINE}")
_PAST_DISPLAYED = re.compile(rf"{_LESSON_LINE}|{_BLANK_LINE}[ >]*{_WORDS}")


class Formula(NamedTuple):
    typed: str
    tex: str
    is_displayed: bool
    line: int  # in the text that is left
    html: str = ""  # once it is typeset. One that only defines macros has none


Prose = Callable[[str], Iterable[str]]  # gives each block's words, without code and addresses


def lifted(source: str, prose: Prose, report: Report) -> tuple[str, list[Formula]]:
    """The text with stand-ins, and their formulas. The report is told which lines have gone."""
    formulas: list[Formula] = []
    blocks, start = _blocks(source, prose), 0
    while opening := _OPENING.search(source, start):
        start = opening.end()
        if len(source) - start not in blocks:
            continue
        line = source.count("\n", 0, start)
        if not (formula := _formula(opening, blocks, line)):
            _report_unended(opening, line, report)
            continue
        head = f"{source[: opening.start()]}$\ue000{len(formulas)}$"
        source, start = head + source[opening.start() + len(formula.typed) :], len(head)
        formulas.append(formula)
        del report.file_lines[line + 1 : line + 1 + formula.typed.count("\n")]
        if re.search(r"`|\n\s*(~~~|<)", formula.tex):  # It made what follows look like code.
            blocks = _blocks(source, prose)
    return source, formulas


def _blocks(source: str, prose: Prose) -> dict[int, int]:
    """The block of each delimiter that is in prose. Only the parser knows what is code.

    A delimiter is known by the length of the text after it, which a stand-in does not change.
    """

    def probed(found: re.Match[str]) -> str:
        return f"{found[0]}\ue001{len(source) - found.end()}\ue001" if found[1] else found[0]

    blocks = enumerate(prose(_OPENING.sub(probed, source)))
    return {int(place): block for block, text in blocks for place in _PROBE.findall(text)}


def _formula(opening: re.Match[str], blocks: dict[int, int], line: int) -> Formula | None:
    source, begins = opening.string, opening[0]
    line_before = source[source.rfind("\n", 0, opening.start()) + 1 : opening.start()]
    is_displayed = begins not in ("$", "\\(")
    ends = _CLOSINGS.get(begins) or (begins.replace("begin", "end") if "{" in begins else "\n")
    body = re.compile(rf"((?:\\.|[^\\])+?){re.escape(ends)}", re.DOTALL)
    found = body.match(source, opening.end())
    if not found or (_PAST_DISPLAYED if is_displayed else _PAST_INLINE).search(found[0]):
        return None
    typed = (begins + found[0]).removesuffix("\n")
    tex = found[1] if begins in _CLOSINGS else typed
    if depth := re.split(r"[^\s\d>*+.)-]", line_before)[0].count(">"):
        tex = re.sub(rf"\n(?: *>){{1,{depth}}}", "\n", tex)  # the marks of a quotation
    if begins == "$":
        is_in_one_block = blocks[len(source) - opening.end()] == blocks.get(
            len(source) - found.end()
        )
        after = source[found.end() : found.end() + 1]
        if _is_money(line_before, tex, after, is_in_one_block):
            return None
    elif begins in ("\\(", "\\[") and _is_bracketed_text(begins, tex):
        return None
    return Formula(typed, tex, is_displayed, line)


def _is_money(before: str, text: str, after: str, is_in_one_block: bool) -> bool:
    """Whether two dollar signs with this text between them only happen to make a pair."""
    is_tight = text == text.strip()
    if is_tight and (_TEX_SIGN.search(text) or re.fullmatch("[A-Za-z]", text)):
        return False
    if before[-1:].isdigit() or after.isdigit() or not is_in_one_block or text.startswith("$"):
        return True
    if re.match(r"[\w\\]", after) and re.search(r"(\s[A-Za-z]{2,}|\|)\s+$", text):
        return True  # The second sign opens a formula.
    return "|" in before and bool(_ENDS_A_CELL.match(text)) and not _TEX_SIGN.search(text)


def _is_bracketed_text(begins: str, text: str) -> bool:
    r"""CommonMark's own `\[1\]` and `\(see above\)` stay brackets."""
    is_symbols = re.search("[A-Za-z]", text) and not re.search(r"[^\W\d]{3}", text)
    return not (_TEX_SIGN.search(text) or (is_symbols if begins == "\\(" else text[0] == "\n"))


def _report_unended(opening: re.Match[str], line: int, report: Report) -> None:
    begins, ahead = opening[0], opening.string[opening.end() :]
    rest_of_line = ahead.partition("\n")[0]
    is_tex = _SURELY_TEX.match(ahead) or begins.startswith("\\begin")
    if begins == "$$":
        is_tex = bool(_TEX_SIGN.search(rest_of_line)) or not rest_of_line.strip()
    if is_tex:
        ends = _CLOSINGS.get(begins, begins.replace("begin", "end"))
        report.mistake(line, f"This formula does not end. Put {ends} after it.")
    elif begins == "$$" or (begins == "$" and _is_beside_a_letter(opening)):
        report.warn(line, f"This {begins} has no partner. Write \\$ for a dollar sign.")


def _is_beside_a_letter(sign: re.Match[str]) -> bool:
    around = sign.string[max(sign.start() - 1, 0) : sign.end() + 1]
    return bool(re.search(r"\$[A-Za-z]|[a-z})]\$", around))


def as_typed(text: str, formulas: Sequence[Formula]) -> str:
    return _STAND_IN.sub(lambda found: formulas[int(found[1])].typed, text)


def without_definitions(text: str, formulas: Sequence[Formula]) -> str:
    """A formula that shows nothing must leave no gap, nor count as the lede."""
    padded = re.compile(rf"{_STAND_IN.pattern} *")
    return padded.sub(lambda found: found[0] if formulas[int(found[1])].html else "", text)


def inline(state: StateInline, only_asking: bool) -> bool:
    if found := _STAND_IN.match(state.src, state.pos, state.posMax):
        if not only_asking:
            _push(state, int(found[1]))
        state.pos = found.end()
    return bool(found)


def displayed(state: StateBlock, line: int, *_: int) -> bool:
    """A displayed formula needs no paragraph around it."""
    found = _STAND_IN.fullmatch(text_of(state, line))
    if not found or not state.env["formulas"][int(found[1])].is_displayed:
        return False
    _push(state, int(found[1])).map, state.line = [line, line + 1], line + 1
    return True


def _push(state: StateInline | StateBlock, number: int) -> Token:
    token, formula = state.push(MATH, "math", 0), state.env["formulas"][number]
    token.content, token.meta = formula.tex, formula._asdict()
    return token
