"""A point without a label, which the reader drags or types to see it classified."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import param

from boundarylab.core.arrays import Floats
from boundarylab.figure.base import Part
from boundarylab.figure.controls import Control, NumberBox, Row
from boundarylab.figure.events import Pointer
from boundarylab.plots import look
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Align, Scene

NEW = "new"  # the name of its handle
NEW_KEY = Key("new point", "hollow", look.INK, look.DIAMOND)
OFF_THE_PLOT = "new point: off the plot"
_REACH = (-1e12, 1e12)


def new_point_settings() -> tuple[Any, Any]:
    """The Parameters `new_x` and `new_y`."""
    return (
        param.Number(None, bounds=_REACH, doc="The new point's first feature."),
        param.Number(None, bounds=_REACH, doc="The new point's second feature."),
    )


def mark_new_point(scene: Scene, place: Floats, predicted: int | None) -> None:
    scene.markers(place, look.INK, size=28, alpha=0.14)
    scene.markers(
        place, look.PAPER if predicted is None else predicted, shape=look.DIAMOND, size=13
    )
    scene.markers(place, look.INK, shape=look.DIAMOND, size=13, hollow=True, width=1.8)


class NewPoint(Part):
    """For a figure with `new_point_settings`, a `sample` and a `box`.

    Until it is moved it waits at `spot`, in fractions of the plot, or at a `usual` place in the
    data's units, if there is one.
    """

    def __init__(
        self,
        figure: Any,
        spot: tuple[float, float] = (0.62, 0.68),
        usual: Callable[[], Floats | None] = lambda: None,
    ) -> None:
        super().__init__(figure)
        self._figure, self._spot, self._usual = figure, spot, usual

    @property
    def place(self) -> Floats:
        figure, start = self._figure, self._usual()
        if start is None:
            start = self._to_pixel(figure.box().from_unit(self._spot)[0])
        chosen = zip((figure.new_x, figure.new_y), start, strict=True)
        return np.array([start if value is None else value for value, start in chosen], dtype=float)

    def boxes(self) -> Control:
        boxes = zip(
            ("new_x", "new_y"), self._figure.sample().feature_names, self.place, strict=True
        )
        return Row(*(NumberBox(name, f"New {title}", value) for name, title, value in boxes))

    def draw(self, scene: Scene, predicted: int | None) -> None:
        """In the colour of its predicted class. Beyond the plot, its handle waits at the edge."""
        (unit,) = scene.box.to_unit(self.place)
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
        if "dataset" in names:  # which may have other units
            self._figure.clear("new_x", "new_y", unless=given)

    def pointer(self, event: Pointer) -> None:
        if event.handle == NEW and event.phase in ("drag", "drop"):
            x, y = self._to_pixel(np.array([event.x, event.y])).clip(*_REACH).tolist()
            self._figure.set(new_x=x, new_y=y)

    def _to_pixel(self, point: Floats) -> Floats:
        """Rounded to about a pixel, so that it reads well in a formula."""
        decimals = 2 - math.floor(math.log10(self._figure.box().height))
        return np.array([round(value, decimals) for value in point.tolist()])
