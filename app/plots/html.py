"""Plots and legends as HTML, styled by static/styles/plot.css."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape

from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene
from boundarylab.plots.svg import Pen, swatch_width

_PEN = Pen()
# A drag leaves most of these as they were.
_axes, _label = lru_cache(maxsize=32)(_PEN.axes), lru_cache(maxsize=256)(_PEN.label)


def still(scene: Scene) -> str:
    """What is inside the axes, as a picture that needs no script."""
    return f'<svg class="still" aria-hidden="true">{_PEN.picture(scene)}</svg>'


def plot(scene: Scene, inside: str, attributes: str = "") -> str:
    """A plot's title, axes and labels around `inside`. The `attributes` go on the inner area."""
    missing = "".join(f" no-{name}" for name, axis in (("x", scene.x), ("y", scene.y)) if not axis)
    return (
        f'<div class="plot{missing}" style="--aspect:{scene.box.aspect:.4f}">'
        f'<div class="plot-title">{escape(scene.title)}</div><div class="area" {attributes}>'
        f'<svg class="axes" aria-hidden="true">{_axes(scene.box, scene.x, scene.y)}</svg>{inside}'
        f'<svg aria-hidden="true">{"".join(map(_label, scene.labels))}</svg></div></div>'
    )


def legend(keys: Sequence[Key]) -> str:
    return f'<ul class="legend" data-control="legend">{"".join(map(_entry, keys))}</ul>'


@lru_cache(maxsize=128)
def _entry(key: Key) -> str:
    size = f'width="{swatch_width(key)}" height="16"'
    swatch = f'<svg {size} aria-hidden="true">{_PEN.swatch(key)}</svg>'
    return f"<li>{swatch}<span>{escape(key.label)}</span></li>"


def picture(scene: Scene, keys: Sequence[Key], description: str) -> str:
    """A scene and its legend, standing alone."""
    return plot(scene, still(scene), f'role="img" aria-label="{escape(description)}"') + legend(
        keys
    )
