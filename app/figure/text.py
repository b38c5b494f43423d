"""Numbers, formulas and tables as a figure writes them."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from markupsafe import Markup, escape

_NOTATION = {
    r"\*(.+?)\*": r"<i>\1</i>",
    r"_\[(.+?)\]": r"<sub>\1</sub>",
    r"\^\[(.+?)\]": r"<sup>\1</sup>",
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PLAIN = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",")


def number(value: float, digits: int = 3) -> str:
    """So many significant digits, with a real minus sign, and a power of ten where needed."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    power = int(exponent)
    if -4 <= power < 6:
        return fixed(value, max(0, digits - 1 - power))
    return f"{mantissa.replace('-', '−')}×10{str(power).translate(_SUPERSCRIPTS)}"


def short(value: float, digits: int = 3) -> str:
    """As `number`, without zeros at the end: for values that someone chose."""
    return re.sub(r"(\.\d*?)0+(?=×|$)", r"\1", number(value, digits)).replace(".×", "×").rstrip(".")


def fixed(value: float, decimals: int = 2) -> str:
    """So many decimals, so that a changing value keeps its width."""
    return f"{value:z.{decimals}f}".replace("-", "−")


def percent(fraction: float, decimals: int = 1) -> str:
    return f"{fraction:.{decimals}%}"


def read(shown: str) -> float | None:
    """The number that `number`, `fixed` or `percent` wrote, or None for any other text."""
    plain = shown.translate(_PLAIN).replace("×10", "e").replace("%", "e-2")
    return float(plain) if re.fullmatch(r"-?\d+(\.\d+)?(e[-+]?\d+)?", plain) else None


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def maths(template: str, *values: str) -> Markup:
    """A formula: `*x*` is italic, `_[i]` low, `^[2]` high, and each `{}` takes a value as text."""
    return Markup(_typeset(template).format(*map(escape, values)))  # Markup's format is slow


def linear(
    weights: Iterable[float],
    terms: Sequence[str],
    bias: float,
    digits: int = 3,
    *,
    decimals: int | None = None,
) -> Markup:
    """A sum such as 1.20 x₁ − 0.35 x₂ + 2.00. Lines break only between its terms.

    With `decimals` in place of significant `digits`, it keeps its width during a drag.
    """
    parts: list[str] = []
    for weight, term in zip([*weights, bias], [*terms, ""], strict=True):
        sign = ("− " if weight < 0 else "+ ") if parts else ("−" if weight < 0 else "")
        size = number(abs(weight), digits) if decimals is None else fixed(abs(weight), decimals)
        gap = " " if term else ""
        parts.append(f'<span class="term">{sign}{size}{gap}{escape(term)}</span>')
    return Markup(" ".join(parts))


def fraction(top: str, bottom: str) -> Markup:
    return Markup('<span class="fraction"><span>{}</span><span>{}</span></span>').format(
        top, bottom
    )


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Markup:
    """A table whose first column names its rows. It scrolls sideways if it must."""

    def cells(template: str, texts: Sequence[str]) -> str:
        return "".join(template.format(escape(text)) for text in texts)

    head, title = cells('<th scope="col">{}</th>', header), escape(caption)
    body = "".join(
        f'<tr><th scope="row">{escape(row[0])}</th>{cells("<td>{}</td>", row[1:])}</tr>'
        for row in rows
    )
    return Markup(
        f'<div class="table" tabindex="0" role="group" aria-label="{escape(title.striptags())}">'
        f"<table><caption>{title}</caption>"
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
    )


@lru_cache(maxsize=256)
def _typeset(template: str) -> str:
    html = str(Markup.escape(template))
    for pattern, replacement in _NOTATION.items():
        html = re.sub(pattern, replacement, html)
    return html
