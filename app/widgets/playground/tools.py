"""What a tap or a drag does to the rows. Each answer is the settings to change."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from boundarylab.core.arrays import Floats, Indices
from boundarylab.core.randomness import RandomStream
from boundarylab.plots.box import Box
from boundarylab.widgets.parts.events import Pointer
from boundarylab.widgets.parts.settings import Rejected
from boundarylab.widgets.playground.data import MAX_ADDED, Data
from boundarylab.widgets.playground.settings import Settings

PAINTING = ("brush", "relabel", "remove")  # these take a drag on empty space too

# Lengths are in heights of the plot.
TAP_REACH, SWEEP_REACH, BRUSH_RADIUS = 0.06, 0.03, 0.06
POINTS_IN_A_DAB = 3

Changes = dict[str, Any]


@dataclass
class Stroke:
    """One gesture, from the press to the release."""

    settings: Settings
    box: Box
    last: Floats | None = None  # where it last had an effect

    def follow(self, event: Pointer, data: Data) -> Changes:
        tool, at = self.settings.tool, np.array([event.x, event.y])
        if event.handle is None:
            held = data.drawn[:0]
        elif not len(held := data.drawn[event.item : event.item + 1]):
            return {}
        if event.phase in ("tap", "erase"):
            # A second tap, made before the redraw, names a place in a list that has since shifted.
            if len(held) and self._distances(data.X[held], at, at)[0] > SWEEP_REACH:
                return {}
            return self._tap("remove" if event.phase == "erase" else tool, data, held, at)
        if len(held):
            if event.phase == "grab":
                return {"selected": int(data.ids[held[0]])}
            return self._rewrite(data, held, [[*self._rounded(at), int(data.y[held[0]])]])
        if tool == "brush":
            return self._dab(at)
        start, self.last = at if self.last is None else self.last, at
        swept = (self._distances(data.X, start, at) <= SWEEP_REACH).nonzero()[0]
        return self._alter(tool, data, swept) if tool in PAINTING else {}

    def _tap(self, tool: str, data: Data, held: Indices, at: Floats) -> Changes:
        if tool == "brush":
            return self._dab(at)
        if tool == "add":  # also beside a point, or no point could be added to a crowd
            return self._add(at[None])
        if tool == "move":
            return {"selected": int(data.ids[held[0]]) if len(held) else None}
        if not len(held) and len(data.drawn):
            distances = self._distances(data.X[data.drawn], at, at)
            held = data.drawn[[distances.argmin()] if distances.min() <= TAP_REACH else []]
        return self._alter(tool, data, held)

    def _alter(self, tool: str, data: Data, rows: Indices) -> Changes:
        if tool == "remove":
            return self._rewrite(data, rows, [[]] * len(rows))
        label = self.settings.new_class
        rows = rows[data.y[rows] != label]
        return self._rewrite(data, rows, [[*xy, label] for xy in data.X[rows].tolist()])

    def _rewrite(self, data: Data, rows: Indices, points: list[list[float]]) -> Changes:
        """Make these rows into [x, y, class], or remove those that are given []."""
        edits = {edit[0]: edit for edit in self.settings.edits}
        added, first_added = list(self.settings.added), len(data.source.y)
        changes: Changes = {}
        for row, point in zip(data.ids[rows].tolist(), points, strict=True):
            if row < first_added:
                edits[row] = [row, *point]
                changes["edits"] = None
            else:
                added[row - first_added] = point
                changes["added"] = None
        new = {"edits": list(edits.values()), "added": list(filter(None, added))}
        return {name: new[name] for name in changes} | ({} if all(points) else {"selected": None})

    def _dab(self, at: Floats) -> Changes:
        if self.last is not None and self._distances(self.last, at, at)[0] < BRUSH_RADIUS / 2:
            return {}
        self.last = at
        area, turn = RandomStream(len(self.settings.added)).uniform(2, POINTS_IN_A_DAB)
        offsets = BRUSH_RADIUS * np.sqrt(area) * np.exp(2j * math.pi * turn)
        scatter = np.column_stack([offsets.real / self.box.aspect, offsets.imag])
        return self._add(self.box.from_unit((self.box.to_unit(at) + scatter).clip(0.01, 0.99)))

    def _add(self, places: Floats) -> Changes:
        points = [[*self._rounded(at), self.settings.new_class] for at in places]
        if len(self.settings.added) + len(points) > MAX_ADDED:
            raise Rejected(f"At most {MAX_ADDED:,} points can be added by hand.")
        return {"added": [*self.settings.added, *points]}

    def _distances(self, X: Floats, start: Floats, end: Floats) -> Floats:
        """From each point to the segment, as they look on the plot."""
        points, (first,), (last,) = (
            self.box.to_unit(part) * (self.box.aspect, 1) for part in (X, start, end)
        )
        along = last - first
        share = ((points - first) @ along / max(along @ along, 1e-12)).clip(0, 1)
        distances: Floats = np.hypot(*(points - first - share[:, None] * along).T)
        return distances

    def _rounded(self, at: Floats) -> list[float]:
        """To far less than a pixel, which keeps links short."""
        sides = (self.box.width, self.box.height)
        digits = [4 - math.floor(math.log10(side)) for side in sides]
        return [round(value, places) for value, places in zip(at.tolist(), digits, strict=True)]
