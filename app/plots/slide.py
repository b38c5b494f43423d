"""Scenes with their axes and legend, as an SVG file that stands alone."""

import re
import textwrap
from collections.abc import Sequence

from boundarylab.plots import look
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene
from boundarylab.plots.svg import FONT, FONT_SIZE, Pen

PLOT_WIDTH = 560
_LEFT, _RIGHT, _TOP, _BOTTOM = 68, 20, 34, 48  # around each plot
_SWATCH, _LINE_HEIGHT, _LETTER_WIDTH = 28, 22, 7
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def slide(scenes: Sequence[Scene], keys: Sequence[Key], notes: Sequence[str] = ()) -> str:
    """The scenes side by side on white, then the legend, then each note on a line."""
    cell = _LEFT + PLOT_WIDTH + _RIGHT
    width = cell * len(scenes)
    parts = [
        _moved(index * cell + _LEFT, _TOP, _plot(scene, f"plot-{index}"))
        for index, scene in enumerate(scenes)
    ]
    pen = Pen((width, 0))
    x, y = _LEFT, _TOP + max(_height(scene) for scene in scenes) + _BOTTOM
    for key in keys:
        length = _SWATCH + _LETTER_WIDTH * len(key.label) + 12
        if x > _LEFT and x + length > width:
            x, y = _LEFT, y + _LINE_HEIGHT
        label = pen.text("", key.label, look.INK, "start", dx=_SWATCH, dy=8)
        parts.append(_moved(x, y, pen.swatch(key) + label))
        x += length
    for line in (line for note in notes for line in _wrapped(note, width - _LEFT)):
        y += _LINE_HEIGHT
        parts.append(_moved(_LEFT, y, pen.text("", line, look.MUTED, "start", dy=8)))
    height = y + _LINE_HEIGHT + 8
    return _NOT_IN_XML.sub(
        "\ufffd",
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{FONT}" font-size="{FONT_SIZE}">'
        f'<rect width="{width}" height="{height}" fill="{pen.color(look.PAPER)}"/>'
        f"{''.join(parts)}</svg>",
    )


def _plot(scene: Scene, name: str) -> str:
    pen, size = Pen((PLOT_WIDTH, _height(scene))), f'width="{PLOT_WIDTH}" height="{_height(scene)}"'
    title = pen.text('font-weight="600"', scene.title, look.INK, "start", dy=-14)
    return (
        f'<clipPath id="{name}"><rect {size}/></clipPath>'
        f'<g clip-path="url(#{name})">{pen.picture(scene)}</g>'
        f'<rect {size} fill="none" stroke="{pen.color(look.MUTED)}" stroke-opacity=".4"/>'
        f"{pen.axes(scene)}{title}"
    )


def _height(scene: Scene) -> int:
    return round(PLOT_WIDTH / scene.box.aspect)


def _wrapped(note: str, width: int) -> list[str]:
    return textwrap.wrap(note, width // _LETTER_WIDTH)


def _moved(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x} {y})">{content}</g>'
