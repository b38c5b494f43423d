"""Words and symbols in the colour of what they name in a figure."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.token import Token

from boundarylab.drawing.regions import MISTAKE
from boundarylab.figure.new_point import NEW_KEY
from boundarylab.lessons.report import Report, line_of
from boundarylab.plots import legend, look
from boundarylab.plots.legend import Key
from boundarylab.plots.svg import Pen

# Each one's swatch. A colour alone has none.
MARKS: dict[str, Key] = {str(k): Key("", "marker", k, k) for k in range(look.MAX_CLASSES)} | {
    "accent": Key("", "fill", look.ACCENT),
    "green": Key("", "fill", 2),
    "grey": Key("", "fill", look.MUTED),
    "ring": legend.SUPPORT_VECTOR,
    "slash": MISTAKE,
    "diamond": NEW_KEY,
    "dashes": legend.MARGIN,
}
_NO_LINK = re.compile(r"\]\((set|mark):")  # Markdown leaves a link with a space in it as text
_IN_TEX = re.compile(r"\\mark\{(\w*)\}")


def links(inline: Sequence[Token], scheme: str) -> Iterator[tuple[Token, Token, str]]:
    """Each `[words](scheme:rest)`, as its opening token, its closing one, and the rest."""
    for index, token in enumerate(inline):
        address = str(token.attrs.get("href", ""))
        if token.type == "link_open" and address.startswith(f"{scheme}:"):
            closing = next(later for later in inline[index:] if later.type == "link_close")
            yield token, closing, address.removeprefix(f"{scheme}:")


def apply(inline: Sequence[Token], report: Report) -> None:
    """Turn each `[words](mark:name)` into coloured words, with the mark itself after them."""
    for token in inline:
        if token.type == "text" and _NO_LINK.search(token.content):
            advice = "A phrase has no spaces in its brackets: [words](set:C=1) or (mark:0)."
            report.mistake(line_of(token), advice)
    for opening, closing, name in links(inline, "mark"):
        with report.at(line_of(opening)):
            key = _key(name)
            opening.type = closing.type = "html_inline"
            opening.content = f'<span class="mark" style="{_style(key)}">'
            closing.content = ("" if key.kind == "fill" else _swatch(key)) + "</span>"


def in_tex(formula: str) -> str:
    """With each `\\mark{name}` in a form that KaTeX reads."""
    return _IN_TEX.sub(lambda found: rf"\htmlStyle{{{_style(_key(found[1]))}}}", formula)


def _key(name: str) -> Key:
    if name not in MARKS:
        raise ValueError(f"There is no mark called {name!r}. The marks are: {', '.join(MARKS)}.")
    return MARKS[name]


def _swatch(key: Key) -> str:
    view, aspect = ("0 0 24 16", 1.5) if key.kind == "line" else ("4 0 16 16", 1)
    picture = f'<svg viewBox="{view}" aria-hidden="true">{Pen().swatch(key)}</svg>'
    return f'<span class="swatch" style="--aspect:{aspect}">{picture}</span>'


def _style(key: Key) -> str:
    return f"--mark:{look.css_color(key.color)}"
