"""The colours and marker shapes of every figure. A colour is an index into a palette."""

import math
from typing import NamedTuple

# The first six stay apart under the common kinds of colour blindness; shapes do the rest.
CLASS_COLORS = (
    "#2b7fd4", "#e8850f", "#0c9f78", "#cf5fa6", "#b8a400", "#7c62d6",
    "#d6452f", "#45b5e6", "#9c6b44", "#7aa02c", "#8a8f98", "#16848f",
)  # fmt: skip
MAX_CLASSES = len(CLASS_COLORS)

# Class k has colour k. These four follow the theme.
INK, MUTED, PAPER, ACCENT = range(MAX_CLASSES, MAX_CLASSES + 4)
THEMED = ("ink", "muted", "paper", "accent")
LIGHT = (*CLASS_COLORS, "#1d2330", "#5f6878", "#ffffff", "#5b3fd0")
DARK = (*CLASS_COLORS, "#e9ecf2", "#9ea7b7", "#171b23", "#b3a2ff")

SOLID: tuple[int, ...] = ()
DASHED = (6, 4)
DOTTED = (2, 3)
DASHES = (SOLID, DASHED, DOTTED, (9, 3, 2, 3))  # for curves in turn


class Shape(NamedTuple):
    """A marker: Bokeh's name for it, and the same outline as an SVG path of radius 1."""

    marker: str
    path: str
    scale: float  # evens out the areas
    angle: float = 0.0  # anticlockwise


_TRIANGLE = "M-1 .577H1L0-1.155Z"
_DIAMOND = "M0 1L.667 0L0-1L-.667 0Z"
_PLUS = "M.375 1V.375H1V-.375H.375V-1H-.375V-.375H-1V.375H-.375V1Z"
_STAR = "M0-1L.225-.309H.951L.363.118L.588.809L0 .382L-.588.809L-.363.118L-.951-.309H-.225Z"

SHAPES = (
    Shape("circle", "M1 0A1 1 0 0 0-1 0A1 1 0 0 0 1 0Z", 1.0),
    Shape("triangle", _TRIANGLE, 1.2),
    Shape("square", "M-1-1H1V1H-1Z", 0.88),
    Shape("diamond", _DIAMOND, 1.45),
    Shape("plus", _PLUS, 1.2),
    Shape("star", _STAR, 1.55),
    Shape("triangle", _TRIANGLE, 1.2, math.pi),
    Shape("plus", _PLUS, 1.2, math.pi / 4),
    Shape("hex", "M1 0L.5-.866H-.5L-1 0L-.5.866H.5Z", 1.1),
    Shape("triangle", _TRIANGLE, 1.2, math.pi / 2),
    Shape("diamond", _DIAMOND, 1.45, math.pi / 2),
    Shape("triangle", _TRIANGLE, 1.2, -math.pi / 2),
    Shape("dash", "M-1 0H1", 1.0, math.pi / 4),
)
SLASH = MAX_CLASSES  # no class has it
CIRCLE, TRIANGLE, SQUARE, DIAMOND, PLUS, STAR = range(6)


def css_color(color: int) -> str:
    """The colour in CSS. Those that follow the theme are in static/styles/tokens.css."""
    return LIGHT[color] if color < INK else f"var(--{THEMED[color - INK]})"
