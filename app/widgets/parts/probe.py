"""A point with no class, which the reader moves about to see what a model would say of it."""

from typing import ClassVar

import numpy as np
import param
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats
from boundarylab.plots import look
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene
from boundarylab.widgets.parts.events import Pointer
from boundarylab.widgets.parts.points import LARGEST_COORDINATE, EditablePoints
from boundarylab.widgets.parts.settings import Rejected, is_number

PROBE = Key("probe", "marker", look.INK, look.DIAMOND)


def mark_probe(scene: Scene, place: ArrayLike) -> None:
    scene.markers(place, look.INK, size=28, alpha=0.16)
    scene.markers(place, look.INK, shape=look.DIAMOND, size=13)


class ProbedPoints(EditablePoints):
    """The probe follows a drag, and jumps to a tap on empty space."""

    probe = param.List(None, doc="Where the probe is, as [x, y].")

    probe_start: ClassVar[tuple[float, float]] = 0.8, 0.25  # as fractions of the plot

    def probe_place(self) -> Floats:
        if self.probe is None:
            start: Floats = self.box().from_unit(self.probe_start)[0]
            return start
        return np.array(self.probe, dtype=float)

    def draw_probe(self, scene: Scene) -> None:
        mark_probe(scene, self.probe_place())
        scene.handle("probe", self.probe_place(), "Probe")

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        super().changed(names, given)
        if self.probe is None:
            return
        sound = [is_number(value) and abs(value) < LARGEST_COORDINATE for value in self.probe]
        if sound != [True, True]:
            raise Rejected(
                f"probe must be [x, y]: two numbers smaller than {LARGEST_COORDINATE:g}."
            )
        if names & self.data_settings and "probe" not in given:
            self.set(probe=None)  # it may be outside the new plot

    def pointer(self, event: Pointer) -> None:
        dragged = event.handle == "probe" and event.phase in ("drag", "drop")
        if dragged or (event.handle is None and event.phase == "tap" and self.tool == "move"):
            self.set(probe=list(self._rounded(event)))
        else:
            super().pointer(event)
