"""A 3-D view that the reader turns by dragging."""

import param

from boundarylab.core.arrays import Floats
from boundarylab.plots.space import Space
from boundarylab.widgets.parts.controls import Control, Row, Slider
from boundarylab.widgets.parts.events import Pointer
from boundarylab.widgets.parts.widget import Widget

DEGREES_PER_UNIT = 45


class Turnable(Widget):
    azimuth = param.Number(
        -25,
        bounds=(-360, 360),
        softbounds=(-180, 180),
        step=1,
        label="Turn",
        doc="How far the 3-D view is turned about the upright axis, in degrees.",
    )
    elevation = param.Number(
        18,
        bounds=(-90, 90),
        softbounds=(0, 90),
        step=1,
        label="Tilt",
        doc="The height of the eye, in degrees: 0 is from the side and 90 from above.",
    )

    def prepare(self) -> None:
        super().prepare()
        self._grip: tuple[Pointer, float, float] | None = None

    def space(self, low: Floats, high: Floats) -> Space:
        return Space(low, high, self.azimuth, self.elevation)

    def turn_controls(self) -> Control:
        return Row(Slider("azimuth", unit="°"), Slider("elevation", unit="°"))

    def look_from(self, azimuth: float, elevation: float) -> None:
        self.set(
            azimuth=round((azimuth + 180) % 360 - 180, 2),
            elevation=round(min(90, max(0, elevation)), 2),
        )

    def turn(self, event: Pointer) -> None:
        """Follow a drag on a plot that `Space.scene` made."""
        if event.phase == "grab":
            self._grip = event, self.azimuth, self.elevation
        elif self._grip and event.phase in ("drag", "drop"):
            start, azimuth, elevation = self._grip
            self.look_from(
                azimuth - DEGREES_PER_UNIT * (event.x - start.x),
                elevation - DEGREES_PER_UNIT * (event.y - start.y),
            )
