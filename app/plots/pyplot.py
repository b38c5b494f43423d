"""Matplotlib's figures as pictures. Nothing here imports Matplotlib before other code has."""

import io
import sys
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib import import_module
from typing import Any
from weakref import WeakSet

from boundarylab.plots.picture import Picture

# With this as MPLBACKEND, `plt.show()` calls `show_open_figures`.
BACKEND = "module://boundarylab.plots.pyplot_backend"

_PIXELS_ACROSS = 1440  # two for each of the 720 that plot.css allows, and four on a phone
_MOST_DENSITY, _MOST_PIXELS = 3, 4_000_000
# In bytes. A picture is stored with the reader's work, and handed in.
_LARGEST_PNG, _LARGEST_FILE = 150_000, 1_000_000
_MOST_DESCRIBED = 12
# By the class of an artist, or one of its bases.
_MARKS = {
    "PathCollection": "points",
    "Line2D": "lines",
    "ContourSet": "contours",
    "Rectangle": "bars",
    "QuadMesh": "a grid of colours",
    "AxesImage": "an image",
}

_pictured: WeakSet[Any] = WeakSet()


def show_open_figures() -> None:
    """Show and close pyplot's figures, but for blank ones and those just made into pictures."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is None:
        return
    try:
        for figure in map(pyplot.figure, pyplot.get_fignums()):
            is_blank = len(figure.get_children()) == 1  # its background
            if not is_blank and (figure.stale or figure not in _pictured):
                figure_picture(figure).show()
    finally:
        pyplot.close("all")


def figure_picture(figure: Any) -> Picture:
    """It keeps its colours in the dark theme, since its author may speak of "the black line"."""
    width, height = figure.bbox.size
    density = min(max(_PIXELS_ACROSS / width, 1), _MOST_DENSITY)
    density = min(density, (_MOST_PIXELS / (width * height)) ** 0.5)
    file, kind = io.BytesIO(), "png"
    try:
        crop = {"bbox_inches": "tight", "bbox_extra_artists": _within_crop(figure)}
        figure.savefig(file, format=kind, dpi=figure.dpi * density, facecolor="auto", **crop)
    except Exception as error:
        error.add_note("Matplotlib met this when it came to draw the figure.")
        raise
    description = _describe(figure)
    figure.stale = False  # until something in it changes
    _pictured.add(figure)

    image = import_module("PIL.Image").open(file)
    size = f'width="{image.width / density:.0f}" height="{image.height / density:.0f}"'
    while len(file.getvalue()) > (_LARGEST_PNG if kind == "png" else _LARGEST_FILE):
        import_module("PIL.WebPImagePlugin")  # Otherwise Pillow loads every format.
        image = image if kind == "png" else image.reduce(2)
        file, kind = io.BytesIO(), "webp"
        image.save(file, kind, quality=90, method=1)
    source = f"data:image/{kind};base64,{b64encode(file.getvalue()).decode()}"
    html = f'<div class="bitmap"><img alt="{escape(description)}" {size} src="{source}"></div>'
    return Picture(html, description)


def _within_crop(figure: Any) -> list[Any]:
    """By itself, Matplotlib cuts off an axis's label that is longer than the axis."""
    shown = [axes for axes in figure.axes if axes.axison and axes.get_visible()]
    sides = [getattr(axes, f"{name}axis", None) for axes in shown for name in "xyz"]
    labels = [side.label for side in sides if side and side.get_visible()]
    return [*figure.get_default_bbox_extra_artists(), *(at for at in labels if at.get_text())]


def _describe(figure: Any) -> str:
    plots = [at for at in figure.axes if at.get_visible() and at.get_label() != "<colorbar>"]
    count = len({axes.get_position().bounds for axes in plots})  # Twins share a place.
    opening = f"A figure of {count} plots" if count > 1 else "A figure"
    sentences = [_joined(": ", [opening, figure.get_suptitle()])]
    sentences += dict.fromkeys(map(_describe_axes, plots[:_MOST_DESCRIBED]))
    legends = filter(None, [*figure.legends, *(axes.get_legend() for axes in plots)])
    names = dict.fromkeys(text.get_text() for legend in legends for text in legend.get_texts())
    if names:
        sentences.append(f"Legend: {_joined(', ', list(names)[:_MOST_DESCRIBED])}")
    return " ".join(f"{_joined('. ', sentences)}.".split())


def _describe_axes(axes: Any) -> str:
    lines = [line for line in axes.lines if len(line.get_xydata())]  # not those for a legend
    artists = [*axes.collections, *lines, *axes.patches, *axes.images]
    classes = {kind.__name__ for artist in artists for kind in type(artist).__mro__}
    marks = " and ".join(words for name, words in _MARKS.items() if name in classes)
    marks = marks.capitalize() or _joined(
        "; ", [t.get_text() for t in axes.texts[:_MOST_DESCRIBED]]
    )
    labels = _joined(" against ", [axes.get_ylabel(), axes.get_xlabel()])
    return _joined(": ", [axes.get_title(), _joined(" of ", [marks, labels])])


def _joined(between: str, parts: Iterable[str]) -> str:
    return between.join(filter(None, parts))
