"""Scenes as SVG: the picture shown before Python starts, the axes, and files to take away."""

import math
import struct
import zlib
from binascii import b2a_base64
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

import numpy as np
from numpy.typing import NDArray

from boundarylab.core.arrays import Floats
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.legend import Key, Scale
from boundarylab.plots.scene import Axis, Label, Markers, Scene
from boundarylab.plots.shading import DEEPEST, PALEST

FONT = "Inter, system-ui, sans-serif"
FONT_SIZE = 13
_ROOMY_TITLE = 32  # letters
_DIGIT_WIDTH, _SWATCH_WIDTH, _STEP_WIDTH, _GAP = 8, 24, 6, 3  # pixels
_SIGN_WIDTHS = {".": 4, "%": 13}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}


@dataclass(frozen=True)
class Pen:
    """Draws in a page, where a plot stretches and follows the theme, or at a size, for a file.

    In a page, places are percentages, so markers and text keep their size on any screen.
    Files keep to the plain SVG that slide programs read.
    """

    size: tuple[float, float] | None = None

    def picture(self, scene: Scene) -> str:
        """What is inside the axes, but for the labels."""
        width, height = self.size or (1000, 1000)
        shapes = self._image(scene, width, height) + "".join(self._paths(scene, width, height))
        if self.size is None:
            shapes = f'<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">{shapes}</svg>'
        marks = "".join(mark for group in scene.marks for mark in self._markers(group))
        return shapes + marks + (self.picture(scene.front) if scene.front else "")

    def label(self, label: Label) -> str:
        x, y, text, color, align, (right, up) = label
        is_placed = math.isfinite(x + y)
        return self.text(self._at(x, y), text, color, _ANCHORS[align], right, -up) * is_placed

    def axes(self, box: Box, across: Axis | None, upright: Axis | None) -> str:
        """Ticks and titles, which lie outside the box."""
        parts = []
        if across:
            title, ticks = across.between(box.left, box.right)
            for x, text in ticks.items():
                at = self._at((x - box.left) / box.width, 0)
                parts.append(self.text(at, text, look.MUTED, dy=12))
            parts.append(self._title(self._at(0.5, 0), title, 29))
        if upright:
            title, ticks = upright.between(box.bottom, box.top)
            for y, text in ticks.items():
                up = (y - box.bottom) / box.height
                if upright.turned:
                    parts.append(self._turned(up, self.text("", text, look.MUTED), 12))
                else:
                    parts.append(self.text(self._at(0, up), text, look.MUTED, "end", dx=-5))
            width = 15 if upright.turned else max(map(text_width, ticks.values()), default=0)
            parts.append(self._turned(0.5, self._title("", title, 0), 15 + width))
        return "".join(parts)

    def swatch(self, key: Key) -> str:
        """A legend's swatch, `swatch_width` wide and 16 high."""
        if key.scale:
            return self._scale(key.scale)
        color = self.color(key.color)
        if key.kind == "line":
            return f'<path d="M1 8H23" style="{self._stroke(key.color, 1, 2, key.dash)}"/>'
        if key.kind == "curve":
            marker = _marker(key.shape, 7, 0, f"fill:{color}")
            line = self.swatch(key._replace(kind="line"))
            return f'{line}<g transform="translate(12 8)">{marker}</g>'
        if key.kind == "fill":
            return f'<path d="M2 2H22V14H2Z" style="fill:{color};fill-opacity:.25"/>'
        if key.kind == "shade":
            middle = (PALEST + DEEPEST) / 2
            steps = [(0, DEEPEST), (0, middle), (0, PALEST), (1, PALEST), (1, middle), (1, DEEPEST)]
            return "".join(
                f'<path d="M{4 * i} 2h4v12h-4Z" fill="{look.LIGHT[k]}" opacity="{alpha:.2f}"/>'
                for i, (k, alpha) in enumerate(steps)
            )
        style = f"fill:none;stroke:{color}" if key.kind == "hollow" else f"fill:{color}"
        marker = _marker(key.shape, 10.5, 1.5, style)
        return f'<g transform="translate(12 8)">{marker}</g>'

    def text(
        self, at: str, text: str, color: int, anchor: str = "middle", dx: float = 0, dy: float = 0
    ) -> str:
        """Text whose middle height is at the place that the attributes `at` give."""
        return (
            f'<text {at} dx="{dx:g}" dy="{dy + 0.35 * FONT_SIZE:g}" text-anchor="{anchor}" '
            f'style="fill:{self.color(color)}">{escape(text)}</text>'
        )

    def color(self, color: int) -> str:
        return look.LIGHT[color] if self.size else look.css_color(color)

    def _scale(self, scale: Scale) -> str:
        start = text_width(scale.low) + _GAP
        end = start + _STEP_WIDTH * len(scale.steps)
        steps = "".join(
            f'<path d="M{start + _STEP_WIDTH * index} 2h{_STEP_WIDTH}v12h-{_STEP_WIDTH}Z" '
            f'style="fill:{self.color(color)}" '
            f'opacity="{PALEST + strength * (DEEPEST - PALEST):.2f}"/>'
            for index, (color, strength) in enumerate(scale.steps)
        )
        low = self.text("", scale.low, look.MUTED, "end", start - _GAP, 8)
        return low + steps + self.text("", scale.high, look.MUTED, "start", end + _GAP, 8)

    def _title(self, at: str, title: str, dy: float) -> str:
        """In a page, a long one shrinks with the figure, so that it fits a phone."""
        text = self.text(at, title, look.INK, dy=dy)
        if self.size or len(title) <= _ROOMY_TITLE:
            return text
        return f'<g style="font-size:min(12px,{120 / len(title):.2f}cqw)">{text}</g>'

    def _turned(self, up: float, text: str, away: float) -> str:
        return self._moved(0, up, f'<g transform="rotate(-90) translate(0 {-away:g})">{text}</g>')

    def _at(self, x: float, y: float) -> str:
        if self.size:
            return f'x="{x * self.size[0]:.1f}" y="{(1 - y) * self.size[1]:.1f}"'
        return f'x="{x:.2%}" y="{1 - y:.2%}"'

    def _moved(self, x: float, y: float, content: str) -> str:
        if self.size:
            shift = f"{x * self.size[0]:.1f} {(1 - y) * self.size[1]:.1f}"
            return f'<g transform="translate({shift})">{content}</g>'
        return f'<svg {self._at(x, y)} overflow="visible">{content}</svg>'

    def _stroke(self, color: int, alpha: float, width: float, dash: tuple[int, ...] = ()) -> str:
        dashes = f";stroke-dasharray:{' '.join(map(str, dash))}" if dash else ""
        pen = f"stroke:{self.color(color)};stroke-opacity:{alpha:g};stroke-width:{width:g}"
        return f"fill:none;{pen}{dashes}"

    def _image(self, scene: Scene, width: float, height: float) -> str:
        if scene.image is None:
            return ""
        # The outer nodes lie on the box's edges, so their pixels overhang by half.
        across, down = width / (scene.image.shape[1] - 1), height / (scene.image.shape[0] - 1)
        return (
            f'<image x="{-across / 2:.2f}" y="{-down / 2:.2f}" width="{width + across:.2f}" '
            f'height="{height + down:.2f}" preserveAspectRatio="none" '
            f'href="{_png_address(scene.image[::-1])}"/>'
        )

    def _paths(self, scene: Scene, width: float, height: float) -> Iterator[str]:
        for fill in scene.fills:
            style = f"fill:{self.color(fill.color)};fill-opacity:{fill.alpha:g}"
            yield f'<path d="{_outline(fill.xy, width, height)}" style="{style}"/>'
        # In a page the picture stretches and its lines must not. A file is scaled as a whole.
        effect = "" if self.size else ' vector-effect="non-scaling-stroke"'
        for line in scene.lines:
            style = self._stroke(line.color, line.alpha, line.width, line.dash)
            yield (
                f'<path d="{_outline(line.xy, width, height)}" style="{style}" '
                f'stroke-linejoin="round"{effect}/>'
            )

    def _markers(self, group: Markers) -> Iterator[str]:
        for (x, y), shape, size, fill, alpha, edge, edge_alpha, width in zip(
            *(column.tolist() for column in group), strict=True
        ):
            style = f"fill:{self.color(fill)};stroke:{self.color(edge)}"
            if alpha < 1:
                style += f";fill-opacity:{alpha:.2g};stroke-opacity:{edge_alpha:.2g}"
            yield self._moved(x, y, _marker(shape, size, width, style))


def text_width(number: str) -> int:
    """The most pixels that a number takes, in the widest of the usual fonts."""
    return sum(_SIGN_WIDTHS.get(letter, _DIGIT_WIDTH) for letter in number)


def swatch_width(key: Key) -> int:
    if key.scale is None:
        return _SWATCH_WIDTH
    low, high, steps = key.scale
    return text_width(low + high) + _STEP_WIDTH * len(steps) + 4 * _GAP


def _marker(index: int, size: float, width: float, style: str) -> str:
    shape = look.SHAPES[index]
    radius = max(size * shape.scale / 2, 0.01)
    turn = f" rotate({-math.degrees(shape.angle):g})" if shape.angle else ""
    return (
        f'<path d="{shape.path}" transform="scale({radius:.2f}){turn}" '
        f'stroke-width="{width / radius:.2f}" style="{style}"/>'
    )


def _outline(xy: Floats, width: float, height: float) -> str:
    commands, move = [], "M"
    for x, y in xy.tolist():
        if math.isfinite(x + y):
            commands.append(f"{move}{x * width:.1f} {(1 - y) * height:.1f}")
        move = "L" if math.isfinite(x + y) else "M"
    return "".join(commands)


def _png_address(rgba: NDArray[np.uint8]) -> str:
    """Of (rows, columns, 4), top row first. Pyodide has no Pillow."""
    height, width, _ = rgba.shape
    rows = rgba.reshape(height, -1)
    # Filter 2 stores each row as its difference from the one above, which is small for shading.
    changes = np.diff(rows, axis=0, prepend=np.zeros_like(rows[:1]))
    filtered = np.hstack([np.full((height, 1), 2, dtype=np.uint8), changes])
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(filtered.tobytes()),
        b"IEND",
    )
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
    return "data:image/png;base64," + b2a_base64(png, newline=False).decode()
