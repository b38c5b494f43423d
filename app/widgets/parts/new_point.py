"""A point without a label, which the reader drags or types to see it classified."""

from typing import ClassVar

import numpy as np
import param

from boundarylab.core.arrays import Floats
from boundarylab.plots import look
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Align, Scene
from boundarylab.widgets.parts.controls import Control, NumberBox, Row
from boundarylab.widgets.parts.events import Pointer
from boundarylab.widgets.parts.points import EditablePoints

NEW = "new"  # the name of its handle
NEW_KEY = Key("new point", "hollow", look.INK, look.DIAMOND)
OFF_THE_PLOT = "new point: off the plot"
_REACH = (-1e12, 1e12)


def mark_new_point(scene: Scene, place: Floats, predicted: int | None) -> None:
    scene.markers(place, look.INK, size=28, alpha=0.14)
    scene.markers(
        place, look.PAPER if predicted is None else predicted, shape=look.DIAMOND, size=13
    )
    scene.markers(place, look.INK, shape=look.DIAMOND, size=13, hollow=True, width=1.8)


class WithNewPoint(EditablePoints):
    new_point_spot: ClassVar[tuple[float, float]] = 0.62, 0.68  # as fractions of the plot

    new_x = param.Number(None, bounds=_REACH, doc="The new point's first feature.")
    new_y = param.Number(None, bounds=_REACH, doc="The new point's second feature.")

    def new_point_start(self) -> Floats:
        """Where it is until the reader moves it."""
        return self._to_pixel(self.box().from_unit(self.new_point_spot)[0])

    def new_point(self) -> Floats:
        chosen = zip((self.new_x, self.new_y), self.new_point_start(), strict=True)
        return np.array([start if value is None else value for value, start in chosen], dtype=float)

    def new_point_boxes(self) -> Control:
        boxes = zip(("new_x", "new_y"), self.sample().feature_names, self.new_point(), strict=True)
        return Row(*(NumberBox(name, f"New {title}", value) for name, title, value in boxes))

    def draw_new_point(self, scene: Scene, predicted: int | None) -> None:
        """In the colour of its predicted class. Beyond the plot, its handle waits at the edge."""
        (unit,) = scene.box.to_unit(self.new_point())
        place = scene.box.from_unit(unit.clip(0.01, 0.99))
        if (abs(unit - 0.5) <= 0.5).all():
            mark_new_point(scene, place, predicted)
        else:  # the edge may be in another class's region, so nothing there may pass for the point
            scene.markers(place, look.INK, size=28, alpha=0.14)
            across, up = np.where(unit > 0.5, -16, 16).tolist()
            side: Align = "right" if across < 0 else "left"
            scene.text(place, OFF_THE_PLOT, align=side, offset=(across, up))
        scene.handle(NEW, place, "New point")

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        super().changed(names, given)
        if "dataset" in names:  # which may have other units
            self.set(**{name: None for name in ("new_x", "new_y") if name not in given})

    def pointer(self, event: Pointer) -> None:
        if event.handle != NEW:
            super().pointer(event)
        elif event.phase in ("drag", "drop"):
            x, y = self._to_pixel(np.array([event.x, event.y])).clip(*_REACH).tolist()
            self.set(new_x=x, new_y=y)

    def _to_pixel(self, point: Floats) -> Floats:
        """Rounded to about a pixel, so that it reads well in a formula."""
        decimals = 2 - int(np.floor(np.log10(self.box().height)))
        return np.array([round(value, decimals) for value in point.tolist()])
