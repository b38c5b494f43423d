"""Level bars, one row for each class, with its name at the left and its value at the right."""

from collections.abc import Sequence

import numpy as np

from boundarylab.core.arrays import Floats
from boundarylab.plots import look
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Scene

_NAME_ROOM, _VALUE_ROOM = 0.34, 0.42  # as fractions of the bars' range


def bar_chart(
    title: str,
    names: Sequence[str],
    values: Floats,
    texts: Sequence[str],
    span: tuple[float, float],
    *,
    base: float = 0,
    alpha: float = 0.8,
) -> Scene:
    """Bars from `base`, on a scale of `span`. Row k lies at the height −k."""
    (low, high), rows = span, len(names)
    left, right = low - _NAME_ROOM * (high - low), high + _VALUE_ROOM * (high - low)
    box = Box(left, right, 0.35 - rows, 0.65, aspect=2.5 if rows <= 5 else 1.7)
    scene, half = Scene(box, None, None, title), min(0.3, 0.08 * rows)
    indent = left + 0.038 * box.width
    tracks, bars = np.empty((2, rows, 4, 2))
    tracks[..., 1] = bars[..., 1] = np.array([half, half, -half, -half]) - np.arange(rows)[:, None]
    tracks[..., 0], bars[..., 0] = (low, high, high, low), base
    bars[:, 1:3, 0] = values.clip(low, high)[:, None]
    # One polygon, joined along the left edge. When a bar moves, every polygon is sent again.
    scene.fill(tracks, look.MUTED, 0.08)
    for k, (name, bar, text) in enumerate(zip(names, bars, texts, strict=True)):
        scene.fill(bar, k, alpha)
        scene.text((indent, -k), name, align="left", offset=(12, 0))
        scene.text((right, -k), text, align="right", offset=(-7, 0))
    places = np.column_stack([np.full(rows, indent), -np.arange(rows)])
    scene.points(places, np.arange(rows), size=9)
    scene.line([(base, 0.45), (base, 0.55 - rows)], look.MUTED, width=1)
    return scene


def row_at(height: float, rows: int) -> int:
    return min(rows - 1, max(0, round(-height)))
