"""Shows any value as a notebook would: as a picture if it has one, and otherwise as text."""

import sys

from boundarylab.plots import frames, pyplot
from boundarylab.plots.picture import Live, Picture

# A module, its class, and what draws one. No such value exists before its module is imported.
_KINDS = (
    ("matplotlib.figure", "Figure", pyplot.figure_picture),
    ("pandas", "DataFrame", frames.frame_picture),
    ("pandas", "Series", frames.frame_picture),
    ("pandas.io.formats.style", "Styler", frames.styled_picture),
)


def picture_of(value: object) -> Picture | None:
    """The picture, not yet shown, of a figure, a frame or a series."""
    for module, name, draw in _KINDS:
        if isinstance(value, getattr(sys.modules.get(module), name, ())):
            return draw(value)
    return None


def show_result(value: object) -> str:
    """Show what some code ended with, and the figures that it left open. Returns any text."""
    if picture := picture_of(value):
        picture.show()
    plt = sys.modules.get("matplotlib.pyplot")
    has_drawn = isinstance(value, Picture | Live) or (
        plt and plt.get_fignums() and _is_drawing(value)
    )
    text = "" if value is None or picture or has_drawn else repr(value)
    pyplot.show_open_figures()
    return text


def display(*values: object, **_: object) -> None:
    """Show each value now: a frame as a table, a figure as a picture, and the rest as text."""
    for value in values:
        if picture := picture_of(value):
            picture.show()
        elif not isinstance(value, Picture | Live):  # which showed itself when it was made
            print(repr(value))


def _is_drawing(value: object, depth: int = 3) -> bool:
    """Whether it is what a plotting call returns, such as `[<Line2D at 0x…>]`."""
    if type(value).__module__.startswith(("matplotlib.", "mpl_toolkits.", "seaborn.")):
        return True
    if isinstance(value, dict):
        value = list(value.values())
    elif isinstance(value, sys.modules["numpy"].ndarray) and value.dtype == object:
        value = list(value.flat[:4])
    if isinstance(value, list | tuple):
        return depth > 0 and any(_is_drawing(each, depth - 1) for each in value[:4])
    return "figure_" in getattr(value, "__dict__", ())  # one of scikit-learn's displays
