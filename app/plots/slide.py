"""Scenes with their axes and legend, as an SVG file that stands alone."""

import math
import re
import textwrap
from collections.abc import Sequence

from boundarylab.plots import look
from boundarylab.plots.box import ASPECT
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene
from boundarylab.plots.svg import FONT, FONT_SIZE, Pen, swatch_width

PLOT_WIDTH = 560
_LEFT, _RIGHT, _TOP, _BOTTOM = 68, 20, 34, 48  # around each plot
_GAP, _LINE_HEIGHT, _LETTER_WIDTH = 4, 22, 8
_MOST_IN_A_ROW = 3
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def slide(scenes: Sequence[Scene], keys: Sequence[Key], notes: Sequence[str] = ()) -> str:
    """The scenes in rows on white, then the legend, then each note on a line."""
    cell = _LEFT + PLOT_WIDTH + _RIGHT
    in_a_row = len(scenes) if len(scenes) <= _MOST_IN_A_ROW else math.ceil(len(scenes) / 2)
    width, parts, y = cell * in_a_row, [], 0
    for first in range(0, len(scenes), in_a_row):
        row = scenes[first : first + in_a_row]
        parts += [
            _moved(column * cell + _LEFT, y + _TOP, _plot(scene, f"plot-{first + column}"))
            for column, scene in enumerate(row)
        ]
        y += _TOP + max(_size(scene)[1] for scene in row) + _BOTTOM
    pen, x = Pen((width, 0)), _LEFT
    for key in keys:
        indent = swatch_width(key) + _GAP
        for number, line in enumerate(_wrapped(key.label, width - _LEFT - indent)):
            length = indent + _LETTER_WIDTH * len(line) + 3 * _GAP
            if x > _LEFT and (number or x + length > width):
                x, y = _LEFT, y + _LINE_HEIGHT
            label = pen.text("", line, look.INK, "start", dx=indent, dy=8)
            parts.append(_moved(x, y, label if number else pen.swatch(key) + label))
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
    width, height = _size(scene)
    pen, size = Pen((width, height)), f'width="{width}" height="{height}"'
    title = pen.text('font-weight="600"', scene.title, look.INK, "start", dy=-14)
    return (
        f'<clipPath id="{name}"><rect {size}/></clipPath>'
        f'<g clip-path="url(#{name})">{pen.picture(scene)}'
        f"{''.join(map(pen.label, scene.labels))}</g>"
        f'<rect {size} fill="none" stroke="{pen.color(look.MUTED)}" stroke-opacity=".4"/>'
        f"{pen.axes(scene.box, scene.x, scene.y)}{title}"
    )


def _size(scene: Scene) -> tuple[int, int]:
    height = min(PLOT_WIDTH / scene.box.aspect, PLOT_WIDTH / ASPECT)
    return round(height * scene.box.aspect), round(height)


def _wrapped(note: str, width: int) -> list[str]:
    return textwrap.wrap(note, width // _LETTER_WIDTH)


def _moved(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({x} {y})">{content}</g>'
