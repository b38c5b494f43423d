"""Named curves over one axis, such as error against a setting."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats
from boundarylab.plots import look
from boundarylab.plots.box import ASPECT, Box
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Axis, Scene

# The first colours are no class's, so that a curve beside a plot of points is not taken for one.
_COLORS = (look.ACCENT, look.MUTED, 2, 3, 4, 6, 7, 8)
_SHAPES = (look.DIAMOND, look.SQUARE, look.CIRCLE, look.TRIANGLE, look.PLUS)
_MOST_MARKERS = 30
_MOST_DECADES = 5
_PAD = 0.05
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Curve(NamedTuple):
    """One value for each x; NaN leaves a gap. A band reaches `spread` above and below."""

    name: str
    values: ArrayLike
    spread: ArrayLike | None = None
    spread_name: str = ""  # what the band is, for the legend


class Chart(NamedTuple):
    """On a log axis the scene's x is log₁₀ of the value: use `place`."""

    scene: Scene
    keys: list[Key]
    places: Floats
    log_x: bool

    def place(self, x: float) -> float:
        return math.log10(x) if self.log_x else x

    def rule(self, x: float, color: int = look.INK, dash: tuple[int, ...] = look.SOLID) -> float:
        """Draw an upright line at x, or at the edge if x lies beyond it. Returns its place."""
        box = self.scene.box
        at = min(max(self.place(x), self.places.min()), self.places.max())
        self.scene.line([(at, box.bottom), (at, box.top)], color, width=1.3, dash=dash)
        return float(at)


def chart(
    x: ArrayLike,
    curves: Sequence[Curve],
    *,
    xlabel: str = "",
    ylabel: str = "",
    log_x: bool = False,
    y_range: tuple[float, float] | None = None,
    ylim: tuple[float, float] | None = None,
    title: str = "",
    aspect: float = ASPECT,
) -> Chart:
    """The curves, each with its own colour, dash and marker.

    `y_range` is what must be in sight, and `ylim` is all that may be.
    """
    places = _places(x, log_x)
    lines = [_column(curve.values, curve.name, len(places)) for curve in curves]
    bands = [
        None if curve.spread is None else _column(curve.spread, curve.name, len(places))
        for curve in curves
    ]
    edges = [
        line + side * band
        for line, band in zip(lines, bands, strict=True)
        if band is not None
        for side in (-1, 1)
    ]
    heights = np.concatenate([*lines, *edges, y_range or ()])
    box = Box(*_span(places), *(ylim or _span(heights[np.isfinite(heights)])), aspect)
    scene = Scene(box, Axis(xlabel, _log_ticks(box) if log_x else None), Axis(ylabel), title)
    for height in Axis().between(box.bottom, box.top)[1]:
        scene.line([(box.left, height), (box.right, height)], look.MUTED, width=1, alpha=0.14)

    keys = []
    for index, (curve, line, band) in enumerate(zip(curves, lines, bands, strict=True)):
        color, shape = _COLORS[index % len(_COLORS)], _SHAPES[index % len(_SHAPES)]
        dash = look.DASHES[index % len(look.DASHES)]
        path = np.column_stack([places, line])
        known = np.isfinite(line)
        scene.line(np.where(known[:, None], path, np.nan), color, dash=dash)
        scene.markers(path[known][:: 1 + len(path) // _MOST_MARKERS], color, shape=shape, size=6.5)
        keys.append(Key(curve.name, "curve", color, shape, dash))
        if band is not None:
            _band(scene, path, band, color)
            if curve.spread_name:
                keys.append(Key(curve.spread_name, "fill", color))
    return Chart(scene, keys, places, log_x)


def _places(x: ArrayLike, log_x: bool) -> Floats:
    values = np.asarray(x, dtype=float)
    if values.ndim != 1 or not len(values) or not np.isfinite(values).all():
        raise ValueError("x must be a list of one or more finite numbers.")
    if log_x and values.min() <= 0:
        raise ValueError(f"A log axis needs every x above 0, but one is {values.min():g}.")
    return np.log10(values) if log_x else values


def _column(values: ArrayLike, name: str, count: int) -> Floats:
    column = np.asarray(values, dtype=float)
    if column.shape != (count,):
        raise ValueError(
            f"The curve {name!r} needs one number for each of the {count} x values, "
            f"but has shape {column.shape}."
        )
    return np.where(np.isfinite(column), column, np.nan)


def _span(values: Floats) -> tuple[float, float]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
    size = max(abs(low), abs(high))
    # Values that differ only by round-off are one level.
    room = (high - low) * _PAD if high - low > size * 1e-12 else size / 2 or 1.0
    return low - room, high + room


def _band(scene: Scene, path: Floats, spread: Floats, color: int) -> None:
    reach = np.column_stack([np.zeros(len(path)), spread])
    known = np.isfinite(path[:, 1] + spread)
    if known.any():
        scene.fill(np.vstack([(path - reach)[known], (path + reach)[known][::-1]]), color, 0.16)


def _log_ticks(box: Box) -> dict[float, str]:
    """At powers of ten or, where too few are in sight, at round numbers."""
    first, last = math.ceil(box.left), math.floor(box.right)
    if last <= first:
        round_numbers = Axis().between(10**box.left, 10**box.right)[1]
        return {math.log10(x): f"{x:g}" for x in list(round_numbers)[::2]}
    stride = math.ceil((last - first) / _MOST_DECADES)
    powers = [power for power in range(first, last + 1) if power % stride == 0]
    if all(abs(power) <= 3 for power in powers):
        return {power: f"{10.0**power:g}" for power in powers}
    return {power: "10" + str(power).translate(_RAISED) for power in powers}
