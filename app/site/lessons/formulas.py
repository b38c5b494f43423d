"""Mathematics: the ways to write it that dollarmath lacks, its slips, and its typesetting."""

import json
import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, fromstring

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from boundarylab.site import downloads
from boundarylab.site.lessons import marks
from boundarylab.site.lessons.blocks import text_of
from boundarylab.site.lessons.report import Report, line_of
from boundarylab.site.tools import STATIC, program, run

DISPLAYED = ("math_block", "math_inline_double")
SLIP = "slip"  # a token that marks where an inline rule found something wrong
_TEX_SIGN = re.compile(r"\\[A-Za-z]|[\^=]|(?<!\\)[_{]")
_BRACKETED = re.compile(r"\\\((.+?)\\\)|\\\[(.+?)\\\]", re.DOTALL)
_BESIDE_DIGIT = re.compile(r"\$([^\s$](?:[^$]*[^\s$\\])?)\$")
_BEFORE_A_FORMULA = re.compile(r"\$[^\s$][^$]*?(?<=\s)[A-Za-z]{2,}\s+\$[\w\\]")
_PROSE = re.compile(r"#+ |:::|```|@\w|[^\\^_={}$]*[A-Za-z]{2,} [A-Za-z]{2,}|[A-Za-z]{3,}[.:]$")
_UNENDED = "This formula does not end. Put {} after it."
_LEVELS = {
    "msup": ("^", dict(zip("0123456789+−niT⊤′∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵀᵀ′*", strict=True))),
    "msub": ("_", dict(zip("0123456789+−ijkn", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙ", strict=True))),
}


def formulas_plugin(markdown: MarkdownIt) -> None:
    markdown.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    markdown.inline.ruler.before("math_inline", "lone_dollar", _lone_dollar)
    markdown.inline.ruler.before("math_inline", "math_beside_digit", _beside_digit)
    markdown.inline.ruler.after("math_inline", "math_bracketed", _bracketed)
    markdown.inline.ruler.after("math_bracketed", "math_slip", _slip)
    markdown.block.ruler.before("math_block", "math_unended", _unended_block)
    markdown.block.ruler.before("math_block", "math_bracketed", _bracketed_block)


def _push(state: StateInline, only_asking: bool, kind: str, tex: str, end: int) -> bool:
    if not only_asking:
        state.push(kind, "math", 0).content = tex
    state.pos = end
    return True


def _lone_dollar(state: StateInline, only_asking: bool) -> bool:
    """The first one in `$5 for $x$`, which dollarmath would pair with the second."""
    if not _BEFORE_A_FORMULA.match(state.src, state.pos, state.posMax):
        return False
    _slip(state, only_asking)
    if not only_asking:
        state.pending += "$"
    state.pos += 1
    return True


def _beside_digit(state: StateInline, only_asking: bool) -> bool:
    r"""As in `3$\sigma$`, which dollarmath takes for a price."""
    found = _BESIDE_DIGIT.match(state.src, state.pos, state.posMax)
    if not found or not (_TEX_SIGN.search(found[1]) or re.fullmatch("[A-Za-z]", found[1])):
        return False
    if state.src[state.pos - 1 : state.pos] == "$":
        return False
    return _push(state, only_asking, "math_inline", found[1], found.end())


def _bracketed(state: StateInline, only_asking: bool) -> bool:
    r"""As in `\(x^2\)`. CommonMark's own `\[1\]` and `\(see above\)` stay brackets."""
    found = _BRACKETED.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    tex = found[1] or found[2]
    is_symbols = found[1] and re.search("[A-Za-z]", tex) and not re.search(r"[^\W\d]{3}", tex)
    if not (is_symbols or _TEX_SIGN.search(tex)):
        return False
    kind = "math_inline" if found[1] else "math_inline_double"
    return _push(state, only_asking, kind, tex, found.end())


def _slip(state: StateInline, only_asking: bool) -> bool:
    """Notes what is meant as mathematics, and that no rule above has taken."""
    if only_asking or state.src[state.pos] not in "$\\":
        return False
    before, ahead = state.src[: state.pos], state.src[state.pos : state.posMax]
    if before.endswith("$"):
        return False
    if re.match(r"\$\$", ahead):
        is_tex = bool(_TEX_SIGN.search(state.src)) or state.src.strip() == "$$"
        text, is_mistake = "This $$ has no partner. Write \\$ for a dollar sign.", is_tex
    elif re.match(r"\$(\\[A-Za-z]|\w+[\^_])", ahead):
        text, is_mistake = _UNENDED.format("$"), True
    elif re.match(r"\$[A-Za-z]", ahead) or re.search(r"[a-z})]\$$", before + ahead[0]):
        text, is_mistake = "This $ has no partner. Write \\$ for a dollar sign.", False
    elif re.match(r"\\[(\[] ?(\\[A-Za-z]|\w+[\^_])", ahead):
        text, is_mistake = _UNENDED.format("\\)" if ahead[1] == "(" else "\\]"), True
    elif re.match(r"\\begin\{", ahead) and "$" not in before:
        text, is_mistake = "Put $$ before \\begin and after its \\end, to have it typeset.", True
    else:
        return False
    state.push(SLIP, "", 0).meta = {"text": text, "is_mistake": is_mistake}
    return False


def _unended_block(state: StateBlock, line: int, limit: int, only_asking: bool) -> bool:
    """Left open, a `$$` would take the prose up to the next formula for TeX."""
    first = text_of(state, line)
    if only_asking or not first.startswith("$$") or "$$" in first[2:]:
        return False
    gap = 0
    for later in range(line + 1, limit):
        text = state.src[state.bMarks[later] : state.eMarks[later]].strip()
        if gap and (_PROSE.match(text) or (text.startswith("$$") and text != "$$")):
            break
        if "$$" in text:
            return False
        gap = gap or (0 if text else later)
    state.env["report"].mistake(line, _UNENDED.format("$$"))
    state.line = gap or limit
    return True


def _bracketed_block(state: StateBlock, line: int, limit: int, only_asking: bool) -> bool:
    r"""From a line `\[` to a line `\]`. Those between may look like a list or a heading."""
    if only_asking or text_of(state, line) != "\\[":
        return False
    for last in range(line + 1, limit):
        if state.isEmpty(last):
            break
        if text_of(state, last) == "\\]":
            token = state.push("math_block", "math", 0)
            token.content = state.getLines(line + 1, last, state.blkIndent, True)
            token.map, state.line = [line, last + 1], last + 1
            return True
    return False


def typeset(tokens: Sequence[Token], report: Report) -> None:
    """Give each formula among these tokens its HTML, in `meta`."""
    formulas = [token for token in tokens if token.type.startswith("math_")]
    jobs = []
    for token in formulas:
        tex = ""
        with report.at(line_of(token)):
            tex = marks.in_tex(token.content)
        jobs.append((tex, token.type in DISPLAYED))
    if not jobs:
        return
    feed = json.dumps({"modules": str(downloads.node_modules()), "formulas": jobs})
    command = [program("node"), str(STATIC / "scripts" / "build" / "typeset.js")]
    results = json.loads(run(command, "The formulas could not be typeset.", feed=feed))
    for token, result in zip(formulas, results, strict=True):
        token.meta["html"] = result.get("html", "")
        if "error" in result:
            shown = " ".join(token.content.split())[:80]
            report.mistake(line_of(token), f"In the formula {shown}: {result['error']}")


def as_text(formula: Token) -> str:
    """A typeset formula in plain characters, for a browser's tab: σ² and not its TeX."""
    found = re.search(r"<semantics>(.*?)<annotation", formula.meta["html"], re.DOTALL)
    return _spelt(fromstring(f"<mrow>{found[1]}</mrow>")) if found else formula.content


def _spelt(node: Element) -> str:
    parts = [_spelt(child) for child in node]
    match node.tag, parts:
        case "msub" | "msup", [base, script]:
            return base + _shifted(node.tag, script)
        case "msubsup", [base, low, high]:
            return base + _shifted("msub", low) + _shifted("msup", high)
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "mover", [base, "^"]:
            return f"{base}\N{COMBINING CIRCUMFLEX ACCENT}"
        case "mo", _ if node.text in tuple("=<>≤≥≠≈→"):
            return f" {node.text} "
    return (node.text or "").replace("\N{FUNCTION APPLICATION}", " ") + "".join(parts)


def _shifted(level: str, script: str) -> str:
    sign, letters = _LEVELS[level]
    if set(script) <= set(letters):
        return "".join(letters[letter] for letter in script)
    return sign + _grouped(script)


def _grouped(text: str) -> str:
    return text if text.isalnum() or len(text) == 1 else f"({text})"
