"""A plot as plain data, which `canvas` draws with Bokeh and `svg` draws without a browser.

Methods take data units and store fractions of the box, so that no renderer loses precision on
data far from zero. Layers are stacked in this order: image, fills, lines, markers, the
scene in `front`, and labels, which are always SVG. Widths and sizes are in pixels.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boundarylab.core.arrays import Floats, Indices
from boundarylab.plots import look
from boundarylab.plots.box import Box

MAX_POINTS = 2000
_MOST_TICKS = 7
LONGEST_TICK = 5
_UNITS = {1: "", 1e3: " in thousands", 1e6: " in millions"}
Align = Literal["left", "center", "right"]
_GAP = np.full((1, 2), np.nan)


@dataclass(frozen=True)
class Axis:
    """A title and, unless round numbers will do, the text at each tick."""

    title: str = ""
    ticks: Mapping[float, str] | None = field(default=None, hash=False)
    turned: bool = False  # for the upright axis: whether its ticks read upwards, as its title does

    def between(self, low: float, high: float) -> tuple[str, dict[float, str]]:
        """The title and ticks for this range. Long numbers move their common part to the title."""
        if self.ticks is not None:
            return self.title, {at: text for at, text in self.ticks.items() if low <= at <= high}
        power = math.floor(math.log10((high - low) / _MOST_TICKS))
        step = next(
            size * 10.0**power
            for size in (1, 2, 5, 10)
            if (high - low) / (size * 10.0**power) <= _MOST_TICKS
        )
        places = [i * step for i in range(math.ceil(low / step), math.floor(high / step) + 1)]

        def labels(offset: float, unit: float) -> dict[float, str]:
            decimals = max(0, -math.floor(math.log10(step / unit) + 1e-9))
            return {at: _minus(f"{(at - offset) / unit:z.{decimals}f}") for at in places}

        def fit(ticks: dict[float, str]) -> bool:
            return all(len(text) <= LONGEST_TICK for text in ticks.values())

        if fit(ticks := labels(0, 1)):
            return self.title, ticks
        unit = 10.0 ** (3 * math.floor(math.log10(step) / 3 + 1e-9))
        if not fit(labels(places[0], unit)):
            unit *= 1000
        scaled = _UNITS.get(unit, f" in units of {_minus(f'{unit:g}')}")
        if fit(ticks := labels(0, unit)):
            return f"{self.title},{scaled}", ticks
        origin = _minus(f"{places[0]:.15g}")
        return f"{self.title}, from {origin}{scaled}", labels(places[0], unit)


def _minus(text: str) -> str:
    return text.replace("-", "−")


class Fill(NamedTuple):
    xy: Floats
    color: int
    alpha: float


class Stroke(NamedTuple):
    xy: Floats  # a row of NaN lifts the pen
    color: int
    alpha: float
    width: float
    dash: tuple[int, ...]


class Markers(NamedTuple):
    """Every field has one entry for each marker."""

    xy: Floats
    shape: NDArray[np.uint8]
    size: Floats
    fill: NDArray[np.uint8]
    fill_alpha: Floats
    edge: NDArray[np.uint8]
    edge_alpha: Floats
    edge_width: Floats


class Label(NamedTuple):
    x: float
    y: float
    text: str
    color: int
    align: Align
    offset: tuple[float, float]  # pixels, rightwards and upwards


class Handles(NamedTuple):
    """Places that a pointer or the keyboard can pick up."""

    name: str
    label: str
    xy: Floats


def point_size(count: int) -> float:
    """A marker size at which this many points neither vanish nor hide the shading."""
    return float(np.interp(count, (20, 200, 2000), (11, 8, 4.5)))


def rows_to_draw(count: int) -> Indices:
    """All, or a sample. Steps of the golden ratio fall in with no pattern in the rows' order."""
    if count <= MAX_POINTS:
        return np.arange(count)
    return np.sort(np.argsort(np.arange(count) * 0.6180339887498949 % 1)[:MAX_POINTS])


@dataclass
class Scene:
    """One plot. An axis of None is not drawn."""

    box: Box
    x: Axis | None = Axis("x₁")
    y: Axis | None = Axis("x₂")
    title: str = ""
    # What a drag on empty space does: scroll the page, or reach the widget as a sideways drag
    # ("turn") or as any drag ("paint").
    background: Literal["scroll", "turn", "paint"] = "scroll"
    image: NDArray[np.uint8] | None = None  # RGBA at the nodes of `box.grid`, bottom row first
    fills: list[Fill] = field(default_factory=list)
    lines: list[Stroke] = field(default_factory=list)
    marks: list[Markers] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    handles: list[Handles] = field(default_factory=list)
    front: "Scene | None" = None

    def copy(self) -> "Scene":
        """To draw more on, while this one is remembered."""
        layers = ("fills", "lines", "marks", "labels", "handles")
        return replace(self, **{name: getattr(self, name).copy() for name in layers})

    def in_front(self) -> "Scene":
        """For lines and markers that move over many still ones, which then need no repainting."""
        self.front = self.front or Scene(self.box, handles=self.handles)
        return self.front

    def fill(self, polygon: ArrayLike, color: int = look.INK, alpha: float = 0.1) -> None:
        self.fills.append(Fill(self.box.to_unit(polygon), color, alpha))

    def line(
        self,
        path: ArrayLike,
        color: int = look.INK,
        *,
        width: float = 2,
        dash: tuple[int, ...] = look.SOLID,
        alpha: float = 1,
    ) -> None:
        """A path through (n, 2) points, broken at rows of NaN. See `joined`."""
        self.lines.append(Stroke(self.box.to_unit(path), color, alpha, width, dash))

    def arrow(self, tail: ArrayLike, tip: ArrayLike, color: int = look.INK) -> None:
        square = np.array([self.box.aspect, 1])
        start, end = self.box.to_unit(tail)[0] * square, self.box.to_unit(tip)[0] * square
        length = float(np.hypot(*(end - start)))
        if length == 0:
            return
        back = (start - end) * min(0.035 / length, 0.5)
        side = np.array([-back[1], back[0]]) * 0.42
        self.lines.append(Stroke(np.array([start, end + back]) / square, color, 1, 2.5, look.SOLID))
        head = np.array([end, end + back + side, end + back - side])
        self.fills.append(Fill(head / square, color, 1))

    def markers(
        self,
        points: ArrayLike,
        color: ArrayLike = look.INK,
        *,
        shape: ArrayLike = look.CIRCLE,
        size: ArrayLike = 9,
        alpha: ArrayLike = 1,
        hollow: bool = False,
        width: float = 1.5,
    ) -> None:
        """Solid markers with a thin halo, or hollow ones with an outline of this width."""
        xy = self.box.to_unit(points)
        indices, amounts = np.empty((3, len(xy)), dtype=np.uint8), np.empty((4, len(xy)))
        indices[0], indices[1], indices[2] = shape, color, color if hollow else look.PAPER
        amounts[0], amounts[1], amounts[2] = size, 0 if hollow else alpha, alpha
        amounts[3] = width if hollow else 0.8
        (shapes, fill, edge), (sizes, fill_alpha, edge_alpha, widths) = indices, amounts
        self.marks.append(Markers(xy, shapes, sizes, fill, fill_alpha, edge, edge_alpha, widths))

    def points(
        self,
        X: ArrayLike,
        classes: ArrayLike,
        *,
        size: ArrayLike | None = None,
        alpha: ArrayLike = 1,
        hollow: bool = False,
    ) -> None:
        """Data points, each in the colour and shape of its class index."""
        size = point_size(np.size(classes)) if size is None else size
        self.markers(X, classes, shape=classes, size=size, alpha=alpha, hollow=hollow)

    def knobs(self, name: str, points: ArrayLike, label: str, color: ArrayLike = look.INK) -> None:
        """Handles that are not data points, drawn so as to invite a drag."""
        self.markers(points, color, size=26, alpha=0.16)
        self.markers(points, color, size=13)
        self.markers(points, look.PAPER, size=4)
        self.handle(name, points, label)

    def handle(self, name: str, points: ArrayLike, label: str) -> None:
        """Make these places draggable. `label` is what a screen reader calls one of them."""
        self.handles.append(Handles(name, label, self.box.to_unit(points)))

    def text(
        self,
        at: ArrayLike,
        text: str,
        color: int = look.INK,
        *,
        align: Align = "center",
        offset: tuple[float, float] = (0, 0),
    ) -> None:
        x, y = self.box.to_unit(at)[0].tolist()
        self.labels.append(Label(x, y, text, color, align, offset))

    def level_line(self, w: ArrayLike, b: float, level: float = 0) -> Floats:
        """The ends of the line wᵀx + b = level, beyond the box's edges. None for w = 0."""
        box, (w1, w2) = self.box, np.asarray(w, dtype=float).tolist()
        length = math.hypot(w1 * box.width, w2 * box.height)
        if length == 0:
            return np.empty((0, 2))
        across, up = w1 * box.width / length, w2 * box.height / length
        at_middle = w1 * (box.left + box.width / 2) + w2 * (box.bottom + box.height / 2) + b
        # A line out of sight stays just out of sight, so that a band keeps sane corners.
        away = min(2, max(-2, (level - at_middle) / length))
        u, v = 0.5 + away * across, 0.5 + away * up
        return box.from_unit([(u + up, v - across), (u - up, v + across)])

    def band(self, w: ArrayLike, b: float, low: float = -1, high: float = 1) -> Floats:
        """The polygon of the strip low ≤ wᵀx + b ≤ high."""
        return np.vstack([self.level_line(w, b, low), self.level_line(w, b, high)[::-1]])


def joined(paths: Sequence[ArrayLike] | Floats) -> Floats:
    """Many paths as one, with a row of NaN after each. Segments may come as (n, 2, 2)."""
    if isinstance(paths, np.ndarray):
        gaps = np.full((len(paths), 1, 2), np.nan)
        return np.concatenate([paths, gaps], axis=1).reshape(-1, 2)
    pieces = [piece for path in paths for piece in (np.reshape(path, (-1, 2)), _GAP)]
    return np.vstack(pieces, dtype=float) if pieces else np.empty((0, 2))
