"""The point editor: what a tap or a drag does to points, in a lesson or in the playground."""

import math
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
import param

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.numerics.randomness import RandomStream
from boundarylab.figure.base import Part
from boundarylab.figure.events import Pointer
from boundarylab.figure.sample import LARGEST_COORDINATE, Sample
from boundarylab.figure.settings import Rejected, is_number
from boundarylab.plots.box import Box

POINT = "point"  # the name of the points' handles
PAINTING = ("brush", "relabel", "remove")  # tools that can also sweep from empty space

# Lengths are in heights of the plot.
TAP_REACH, SWEEP_REACH, BRUSH_RADIUS = 0.06, 0.03, 0.06
POINTS_IN_A_DAB = 3
FURTHEST_LIMIT = 10 * LARGEST_COORDINATE

Point = list[float]  # [x, y, class], or [] for none


class PointStore(Protocol):
    """Where the points are kept. A position counts among those of `sample`."""

    def sample(self) -> Sample: ...

    def natural_box(self) -> Box:
        """The box that suits the points as they stand."""

    def picked(self, position: int | None) -> None:
        """The reader tapped or grabbed this point, or nothing."""

    def edited(self, replaced: Mapping[int, Point], added: list[Point]) -> dict[str, Any]:
        """The settings that would hold this edit."""


def limits_setting() -> Any:
    return param.List(
        None,
        doc="What the plot shows, as [left, right, bottom, top]; null fits it to the points. "
        "An edit sets this if the plot would otherwise move.",
    )


class PointEditor(Part):
    """For a figure with the settings `tool`, `new_class` and `limits`."""

    def __init__(self, figure: Any, store: PointStore) -> None:
        super().__init__(figure)
        self._figure, self._store = figure, store
        self._last: Floats | None = None  # where the present stroke last had an effect

    def box(self) -> Box:
        natural, limits = self._store.natural_box(), self._figure.limits
        return natural if limits is None else natural.moved_to(*limits)

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        limits = self._figure.limits
        if "limits" in names and limits is not None and not _are_limits(limits):
            raise Rejected("limits must be [left, right, bottom, top], with room between each two.")

    def pointer(self, event: Pointer) -> None:
        sample, at = self._store.sample(), np.array([event.x, event.y])
        drawn = np.arange(len(sample.y)) if sample.drawn is None else sample.drawn
        if event.phase not in ("drag", "drop"):
            self._last = None
        if event.handle is None and event.phase == "tap":
            self._tap(self._figure.tool, self._nearest(drawn, at), at, on_point=False)
        elif event.handle is None and event.phase != "erase":
            self._sweep(at)
        elif event.handle == POINT and event.item < len(drawn):
            self._use_point(event, drawn[[event.item]], at)

    def _use_point(self, event: Pointer, held: Indices, at: Floats) -> None:
        sample, position = self._store.sample(), int(held[0])
        if event.phase == "grab":
            self._store.picked(position)
        elif event.phase in ("drag", "drop"):
            self._edit({position: [*self._rounded(at), int(sample.y[position])]})
        # A second tap, made before the redraw, names a place in a list that has since shifted.
        elif self._distances(sample.X[held], at, at)[0] <= SWEEP_REACH:
            tool = "remove" if event.phase == "erase" else self._figure.tool
            self._tap(tool, held, at, on_point=True)

    def _tap(self, tool: str, near: Indices, at: Floats, *, on_point: bool) -> None:
        if tool == "move":
            self._store.picked(int(near[0]) if on_point else None)
        elif tool == "add":  # also on a point, or none could be added to a crowd
            self._add(at[None])
        elif tool == "brush":
            self._dab(at)
        else:
            self._alter(tool, near)

    def _sweep(self, at: Floats) -> None:
        tool = self._figure.tool
        if tool == "brush":
            self._dab(at)
        elif tool in PAINTING:
            start, self._last = at if self._last is None else self._last, at
            distances = self._distances(self._store.sample().X, start, at)
            self._alter(tool, (distances <= SWEEP_REACH).nonzero()[0])

    def _alter(self, tool: str, positions: Indices) -> None:
        sample, label = self._store.sample(), self._figure.new_class
        if tool == "remove":
            self._edit({position: [] for position in positions.tolist()})
        else:
            others = positions[sample.y[positions] != label].tolist()
            self._edit({position: [*sample.X[position].tolist(), label] for position in others})

    def _dab(self, at: Floats) -> None:
        if self._last is not None and self._distances(self._last, at, at)[0] < BRUSH_RADIUS / 2:
            return
        self._last, box = at, self.box()
        area, turn = RandomStream(len(self._store.sample().y)).uniform(2, POINTS_IN_A_DAB)
        offsets = BRUSH_RADIUS * np.sqrt(area) * np.exp(2j * math.pi * turn)
        scatter = np.column_stack([offsets.real / box.aspect, offsets.imag])
        self._add(box.from_unit((box.to_unit(at) + scatter).clip(0.01, 0.99)))

    def _add(self, places: Floats) -> None:
        self._edit({}, *([*self._rounded(at), self._figure.new_class] for at in places))

    def _edit(self, replaced: Mapping[int, Point], *added: Point) -> None:
        if not (replaced or added):
            return
        box, settings = self.box(), self._store.edited(replaced, list(added))
        if not all(replaced.values()):
            self._store.picked(None)
        self._figure.set(**settings, limits=self._figure.limits)
        if self.box() != box:  # the plot must hold still under the reader's hand
            self._figure.set(limits=[box.left, box.right, box.bottom, box.top])

    def _nearest(self, among: Indices, at: Floats) -> Indices:
        """The one point that a tap here is meant for, or none."""
        distances = self._distances(self._store.sample().X[among], at, at)
        return among[distances.argsort()[:1] if (distances <= TAP_REACH).any() else []]

    def _distances(self, X: Floats, start: Floats, end: Floats) -> Floats:
        """From each point to the segment, as they look on the plot."""
        box = self.box()
        points, (first,), (last,) = (
            box.to_unit(part) * (box.aspect, 1) for part in (X, start, end)
        )
        along = last - first
        share = ((points - first) @ along / (along @ along or 1)).clip(0, 1)
        distances: Floats = np.hypot(*(points - first - share[:, None] * along).T)
        return distances

    def _rounded(self, at: Floats) -> list[float]:
        """To far less than a pixel, which keeps links short."""
        box = self.box()
        digits = [4 - math.floor(math.log10(side)) for side in (box.width, box.height)]
        return [round(value, places) for value, places in zip(at.tolist(), digits, strict=True)]


def _are_limits(limits: list[Any]) -> bool:
    if len(limits) != 4 or not all(is_number(end) and abs(end) < FURTHEST_LIMIT for end in limits):
        return False
    left, right, bottom, top = limits
    return bool(min(right - left, top - bottom) > 1 / FURTHEST_LIMIT)
