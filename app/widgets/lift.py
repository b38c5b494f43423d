"""A made feature lifts the points into a third dimension, where a flat boundary will do."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import param

from boundarylab.core.arrays import Floats
from boundarylab.core.models.logistic import LogisticRegression
from boundarylab.core.steps import Steps
from boundarylab.drawing import regions
from boundarylab.figure.camera import Camera, camera_settings
from boundarylab.figure.controls import Button, Control, Select, Slider
from boundarylab.figure.events import Pointer
from boundarylab.figure.memo import Memo
from boundarylab.figure.points import EditablePoints, dataset_choice
from boundarylab.figure.text import fixed, linear, maths
from boundarylab.figure.view import Drawing, Readout, View
from boundarylab.figure.widget import action
from boundarylab.plots import legend, look
from boundarylab.plots.scene import Scene
from boundarylab.plots.shading import contour
from boundarylab.plots.space import PLANE, Space
from boundarylab.widgets import mistakes

COST, RISE_PER_TICK = 10, 0.025


class Feature(NamedTuple):
    text: str
    of: Callable[[Floats, Floats], Floats]


FEATURES = {
    "sum_of_squares": Feature("x₁² + x₂²", lambda a, b: a * a + b * b),
    "product": Feature("x₁x₂", lambda a, b: a * b),
    "square": Feature("x₁²", lambda a, b: a * a),
}


def _web() -> Floats:
    """Rings and spokes on the unit disc, as one path. Lifted, they show the feature's surface."""
    turns, radii = np.exp(1j * np.linspace(0, 2 * np.pi, 49)), np.linspace(0, 1, 13)
    paths = [*np.outer(radii[3::3], turns), *np.outer(turns[:-1:4], radii)]
    path = np.concatenate([np.append(piece, complex(np.nan, np.nan)) for piece in paths])
    return np.column_stack([path.real, path.imag])


WEB = _web()


class Lift(EditablePoints):
    title = "Lifting the points"
    summary = "Add a feature, and watch a ring rise until a plane parts it."
    plot_count = 2
    reset_by = (("playing", "lift"),)
    aspect = 1

    dataset = dataset_choice("ring", "xor", "moons")
    n = param.Integer(80, bounds=(12, 2000), label="Points", doc="How many points to make.")
    feature: Any = param.Selector(
        objects={feature.text: name for name, feature in FEATURES.items()},
        label="Third feature x₃",
        doc="The made feature.",
    )
    lift = param.Number(
        0, bounds=(0, 1), step=0.01, label="Lift",
        doc="How far the points have risen: 0 leaves the third feature out, and 1 is all of it.",
    )  # fmt: skip
    playing = param.Boolean(False, doc="Whether the points are rising by themselves.")
    azimuth, elevation = camera_settings()

    def prepare(self) -> None:
        super().prepare()
        self.camera = Camera(self)
        self._model: Memo[LogisticRegression] = Memo()

    def controls(self) -> list[Control]:
        label = "Take it away" if self.lift == 1 else f"Add {FEATURES[self.feature].text}"
        return [
            Button(self.rise, label, primary=True),
            Slider("lift"),
            self.camera.controls(),
            Select("feature"),
            Select("dataset"),
            *self.point_controls(),
        ]

    @action
    def rise(self) -> None:
        """Let the points rise or, if they have risen, put them back."""
        if self.lift == 1:
            self.set(lift=0)
        else:
            self.set(playing=True)

    def tick(self) -> None:
        if self.playing:
            lift = min(1, round(self.lift + RISE_PER_TICK, 3))
            self.set(lift=lift, playing=lift < 1)

    def pointer(self, event: Pointer) -> None:
        if event.plot == 1:
            self.camera.turn(event)
        else:
            super().pointer(event)

    def draw(self) -> Drawing:
        sample, feature, box = self.sample(), FEATURES[self.feature], self.box()
        flat = sample.scene(box, "Two features")
        keys = [*sample.keys(), legend.BOUNDARY, PLANE, regions.MISTAKE, legend.PROBABILITY]
        web = box.from_unit(0.5 + 0.47 * WEB)
        heights = feature.of(*np.vstack([web[~np.isnan(web[:, 0])], sample.X]).T)
        top = max(heights.max(), np.nextafter(heights.min(), np.inf))
        room = self.camera.space(
            np.array([box.left, box.bottom, heights.min()]), np.array([box.right, box.top, top])
        )
        solid, raised = room.scene(("x₁", "x₂", "x₃"), 1, "With a third"), self._raised(sample.X)
        solid.line(room.project(self._raised(web)), look.MUTED, width=1, alpha=0.3)
        self.draw_points(flat)
        if advice := sample.advice():
            room.points(solid, raised, sample.y, np.zeros(len(raised), dtype=bool))
            results = {"n": len(raised)}
            return View([flat, solid], advice, results, keys, message=advice, playing=self.playing)

        w, b = yield from self._weights()
        wrong = (raised @ w + b > 0) != sample.y
        self._draw_boundary(flat, solid, room, w, b)
        room.points(solid, raised, sample.y, room.hidden(raised, w, b) & (self.lift > 0))
        regions.mark_mistakes(flat, sample.X, wrong)
        message = self._message(int(wrong.sum()))
        terms = [maths("*x*₁"), maths("*x*₂"), maths("*x*₃")]
        return View(
            [flat, solid],
            f"{message} {mistakes.sentence(wrong)}",
            results=mistakes.results(wrong) | {"w": w, "b": b},
            legend=keys,
            readouts=[
                Readout("Features", "3" if self.lift else "2"),
                Readout("Boundary", "plane" if self.lift else "line"),
                mistakes.readout(wrong),
            ],
            formulas=[
                maths(f"*x*₃ = {{}} × ({feature.text.replace('x', '*x*')})", fixed(self.lift)),
                maths("{} = 0", linear(w, terms, b, decimals=2)),
            ],
            message=message,
            playing=self.playing,
        )

    def _raised(self, X: Floats) -> Floats:
        return np.column_stack([X, self.lift * FEATURES[self.feature].of(*X.T)])

    def _weights(self) -> Steps[tuple[Floats, float]]:
        """The plane is fitted to the full heights, and waits there while the points rise."""
        X, y = self.sample().X, self.sample().y
        table = np.column_stack([X, FEATURES[self.feature].of(*X.T) * (self.lift > 0)])
        model = yield from self._model.steps(
            (table, y), lambda: LogisticRegression(COST).fit_steps(table, y)
        )
        return model.coef_[0], float(model.intercept_[0])

    def _draw_boundary(self, flat: Scene, solid: Scene, room: Space, w: Floats, b: float) -> None:
        xs, ys = flat.box.grid(regions.columns(self.draft or self.playing, small=True))
        across, up = xs[None], ys[:, None]
        heights = self.lift * FEATURES[self.feature].of(across, up)
        scores = w[0] * across + w[1] * up + w[2] * heights + b
        regions.shade_logits(flat, scores)
        # Where the surface meets the plane. Seen from above, it is the boundary in the flat plot.
        cut = self._raised(contour(xs, ys, scores))
        cut[(cut[:, 2] < room.low[2]) | (cut[:, 2] > room.high[2])] = np.nan
        if self.lift:
            room.plane(solid, w, b)
        solid.line(room.project(cut))

    def _message(self, errors: int) -> str:
        if not self.lift:
            if errors:
                return "With two features the boundary is a line, and it fails. Add a third."
            return "A line already parts these points. They need no third feature."
        if self.lift < 1:
            return "The points are on their way up. The plane waits where the full fit puts it."
        if errors:
            return "The fitted plane still gets points wrong. Would another feature do better?"
        return "A flat plane parts the classes. Seen from above, its cut is the curved boundary."
