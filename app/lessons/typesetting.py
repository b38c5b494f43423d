"""Formulas as KaTeX's HTML, and as plain text."""

import json
import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, fromstring

from markdown_it.token import Token

from boundarylab.lessons import marks
from boundarylab.lessons.formulas import MATH, Formula
from boundarylab.lessons.report import Report
from boundarylab.toolchain.assets import node_job

_MATHML = re.compile("<semantics>.*</semantics>", re.DOTALL)
_LEVELS = {
    "msup": ("^", dict(zip("0123456789+−niT⊤′∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵀᵀ′*", strict=True))),
    "msub": ("_", dict(zip("0123456789+−ijkn", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙ", strict=True))),
}


def typeset(formulas: Sequence[Formula], report: Report) -> list[Formula]:
    """Each with its HTML. A macro that one defines holds in those after it."""
    jobs = []
    for formula in formulas:
        tex = "?"
        with report.at(formula.line):
            tex = marks.in_tex(formula.tex)
        jobs.append((tex, formula.is_displayed))
    if not jobs:
        return []
    results = json.loads(
        node_job("typeset.js", "The formulas could not be typeset.", formulas=jobs)
    )
    done = []
    for formula, result in zip(formulas, results, strict=True):
        if "error" in result:
            shown = " ".join(formula.tex.split())[:80]
            report.mistake(formula.line, f"In the formula {shown}: {result['error']}")
        done.append(formula._replace(html=result.get("html", "?")))
    return done


def as_text(inline: Token) -> str:
    """Words in plain characters, as for a browser's tab: σ² and not its TeX."""

    def plain(part: Token) -> str:
        if part.type == MATH and (mathml := _MATHML.search(part.meta["html"])):
            return _spelt(fromstring(mathml[0])[0])
        if part.type.endswith("break"):
            return " "
        return "" if part.type.startswith("html_") else part.content

    return " ".join("".join(map(plain, inline.children or [])).split())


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
