"""What the `plot` functions return: a picture on which more can be drawn, in the data's units."""

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from boundarylab.core.arrays import Floats
from boundarylab.core.models.svm.svc import SVC
from boundarylab.core.numerics.grid import grid_points
from boundarylab.core.validation import check_choice
from boundarylab.drawing import regions
from boundarylab.plots import html, legend, look
from boundarylab.plots.box import evenly
from boundarylab.plots.legend import Key
from boundarylab.plots.picture import Picture, notebook
from boundarylab.plots.scene import Scene
from boundarylab.plots.shading import contour

Color = int | str  # a class's place in the legend, from 0, or one of `look.THEMED`
Function = Callable[[Floats], ArrayLike]

CURVE_POINTS = 200
_SIDES = {
    "above": ("center", (0, 12)),
    "below": ("center", (0, -12)),
    "left": ("right", (-7, 0)),
    "right": ("left", (7, 0)),
    "on": ("center", (0, 0)),
}


class Sketch(Picture):
    """Each method returns the picture. A `label` adds an entry to the legend."""

    # Asks whether a drag is going on, when a coarse picture will do. A live figure answers.
    is_draft: ClassVar[Callable[[], bool]] = bool

    def __init__(
        self, scene: Scene, keys: Sequence[Key], description: str, *, log_x: bool = False
    ) -> None:
        super().__init__("", description)
        self.scene, self.keys, self.log_x = scene, list(keys), log_x

    @property
    def html(self) -> str:
        return html.picture(self.scene, self.keys, self.description)

    def line(
        self,
        points: ArrayLike,
        color: Color = "ink",
        *,
        label: str = "",
        dashed: bool = False,
        width: float = 2,
    ) -> Self:
        """A path through the points [(x, y), …]. A row of NaN leaves a gap."""
        dash = look.DASHED if dashed else look.SOLID
        self.scene.line(self._places(points), color_index(color), width=width, dash=dash)
        return self._drawn(Key(str(label), "line", color_index(color), dash=dash))

    def level(
        self, w: ArrayLike, b: float, level: float = 0, *, fill: bool = False, **style: Any
    ) -> Self:
        """The straight line w·x + b = level, styled as by `line`. `fill` tints its higher side."""
        (normal,) = _pairs(w)
        if fill:
            side = self.scene.band(normal, float(b), level, np.inf)
            self.scene.fill(side, color_index(style.get("color", "ink")), 0.18)
        return self.line(self.scene.level_line(normal, float(b), level), **style)

    def curve(self, f: Function, color: Color = "ink", *, fill: bool = False, **style: Any) -> Self:
        """The graph of f, which takes an array of x values. `fill` shades down to y = 0."""
        box = self.scene.box
        xs, path = evenly(box.left, box.right, CURVE_POINTS), np.empty((CURVE_POINTS, 2))
        path[:, 0] = xs = 10**xs if self.log_x else xs.copy()
        # What is far out of sight is brought nearer, since a browser may not draw it at all.
        path[:, 1] = np.asarray(f(xs), float).clip(box.bottom - box.height, box.top + box.height)
        if fill:
            known = np.where(np.isnan(path), 0, path)
            self.fill(np.concatenate([[(xs[0], 0)], known, [(xs[-1], 0)]]), color)
        return self.line(path, color, **style)

    def contour(self, f: Function, level: float = 0, **style: Any) -> Self:
        """The curve f(X) = level, where f takes rows of (x, y) and gives a number for each."""
        xs, ys, values = self._on_grid(f)
        if values.ndim != 2:
            raise ValueError("For a contour, f must give one number for each row.")
        return self.line(contour(xs, ys, values, level), **style)

    def shade(self, f: Function) -> Self:
        """Regions and their boundary. f gives each row a score, or one for each class."""
        values = self._on_grid(f)[2]
        if values[0, 0].size > look.MAX_CLASSES:
            raise ValueError(f"shade can tell {look.MAX_CLASSES} classes apart.")
        regions.shade_logits(self.scene, values)
        return self._drawn(legend.BOUNDARY)

    def fill(
        self, polygon: ArrayLike, color: Color = "ink", *, label: str = "", opacity: float = 0.18
    ) -> Self:
        """Tint the inside of the points [(x, y), …]. An `opacity` of 1 is solid."""
        self.scene.fill(self._places(polygon), color_index(color), min(1, max(0, float(opacity))))
        return self._drawn(Key(str(label), "fill", color_index(color)))

    def arrow(
        self, tail: ArrayLike, tip: ArrayLike, color: Color = "ink", *, label: str = ""
    ) -> Self:
        self.scene.arrow(self._places(tail), self._places(tip), color_index(color))
        return self._drawn(Key(str(label), "line", color_index(color)))

    def points(
        self, points: ArrayLike, color: Color = "ink", *, label: str = "", ring: bool = False
    ) -> Self:
        """Dots, which have a class's shape if they have its colour, or rings around points."""
        index = color_index(color)
        shape = index if index < look.MAX_CLASSES and not ring else look.CIRCLE
        size = 19 if ring else 9
        self.scene.markers(self._places(points), index, shape=shape, size=size, hollow=ring)
        return self._drawn(Key(str(label), "hollow" if ring else "marker", index, shape))

    def mistakes(self, points: ArrayLike, wrong: ArrayLike) -> Self:
        """Strike out those of the points that are `wrong`, which has True or False for each."""
        regions.mark_mistakes(self.scene, self._places(points), np.asarray(wrong, dtype=bool))
        return self._drawn(regions.MISTAKE)

    def text(
        self, at: ArrayLike, text: object, color: Color = "ink", *, side: str | None = None
    ) -> Self:
        """Words on one `side` of a place. By default they go above it, but keep inside the plot."""
        place = self._places(at)
        across, up = self.scene.box.to_unit(place)[0]
        align: Any = "left" if across < 0.15 else "right" if across > 0.85 else "center"
        offset = (0, 16 if up < 0.9 else -16)
        if side is not None:
            align, offset = _SIDES[check_choice("side", side, _SIDES)]
        self.scene.text(place, str(text), color_index(color), align=align, offset=offset)
        return self._drawn(Key("", "line"), f" Marked: {text}.")

    def handle(self, name: str, at: ArrayLike, color: Color = "accent") -> Self:
        """Draw here the `Handle` control of this name. It stays within reach, inside the plot."""
        if self.log_x:
            raise ValueError("A handle cannot go on a logarithmic axis.")
        box = self.scene.box
        place = box.from_unit(box.to_unit(_pairs(at)).clip(0.01, 0.99))
        self.scene.knobs(name, place, name, color_index(color))
        return self._drawn(Key("", "line"))

    def _places(self, points: ArrayLike) -> Floats:
        xy = _pairs(points)
        return np.column_stack([np.log10(xy[:, 0]), xy[:, 1]]) if self.log_x else xy

    def _on_grid(self, f: Function) -> tuple[Floats, Floats, Floats]:
        xs, ys = self.scene.box.grid(regions.columns(Sketch.is_draft()))
        across, model = 10**xs if self.log_x else xs, getattr(f, "__self__", None)
        if type(model) is SVC and f == model.decision_function:  # the same, far sooner
            return xs, ys, model.decision_function_grid(across, ys)
        rows = grid_points(across, ys)
        values = np.asarray(f(rows), dtype=float)
        if values.shape[:1] != (len(rows),) or values.ndim > 2:
            raise ValueError(
                f"f must answer for each row, but for {len(rows):,} rows it gave shape "
                f"{values.shape}."
            )
        values = values.reshape(len(ys), len(xs), -1)
        return xs, ys, values[..., 0] if values.shape[2] == 1 else values

    def _drawn(self, key: Key, words: str = "") -> Self:
        """It is on show already, and a viewer that is handed it again brings it up to date."""
        if key.label and key not in self.keys:
            self.keys.append(key)
            words = f" Also drawn: {key.label}."
        self.description += words
        if Picture.viewer:
            Picture.viewer(self)
        elif shell := notebook():
            self._publish(shell, update=self._shown_in == shell.execution_count)
        return self


def show(scene: Scene, keys: Sequence[Key], description: str, *, log_x: bool = False) -> Sketch:
    """Make the picture of a scene and its legend, and show it at once."""
    sketch = Sketch(scene, keys, description, log_x=log_x)
    sketch.show()
    return sketch


def color_index(color: Color) -> int:
    if isinstance(color, str) and color in look.THEMED:  # NumPy is slow to compare with text.
        return look.INK + look.THEMED.index(color)
    if color in range(look.MAX_CLASSES):
        return int(color)
    raise ValueError(
        f'A color is "ink", "muted", "accent", or a class\'s number from 0 to '
        f"{look.MAX_CLASSES - 1}, and not {color!r}."
    )


def _pairs(points: ArrayLike) -> Floats:
    xy = np.asarray(points, dtype=float)
    if xy.size and (xy.shape[-1:] != (2,) or xy.ndim > 2):
        raise ValueError(
            f"A place is (x, y), and several are rows of (x, y). This has shape {xy.shape}."
        )
    return xy.reshape(-1, 2)
