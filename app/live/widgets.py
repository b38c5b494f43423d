"""The widget that `explore` and `interact` make: a `Plan` of plain data, and a function to draw.

The build has only the plan, and draws by asking a cell's Python.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import param

from boundarylab.core.arrays import Floats
from boundarylab.figure.base import Figure
from boundarylab.figure.controls import Button, Control, Select, Slider, Toggle
from boundarylab.figure.editor import Point
from boundarylab.figure.events import Effect, Pointer
from boundarylab.figure.points import WithPoints
from boundarylab.figure.sample import Sample
from boundarylab.figure.settings import ASIDE, Rejected, is_number
from boundarylab.figure.view import View
from boundarylab.figure.widget import Widget, action
from boundarylab.live.ranges import Range
from boundarylab.plots.box import Box
from boundarylab.plots.picture import Live, Picture, notebook

Draw = Callable[[Any], View]  # from a figure of this plan

_HINTS = {
    "move": "Drag a point, and the model is fitted again.",
    "add": "Tap the plot to add a point.",
    "remove": "Tap a point to remove it.",
}
_TAKEN = ("hide", "version")  # by every figure's constructor
_SET_WHEN_MADE = ("draft", "notice", "hidden", "parts", "on_set", "history", "editor", "summary")


@dataclass(frozen=True)
class Plan:
    title: str
    ranges: dict[str, Range]
    sample: Sample | None = None  # the points that can be edited, if any
    box: Box | None = None  # in which they start
    in_rows: bool = False  # whether they have one feature, and each class a row


class LiveFigure(Widget, Live):
    plan: ClassVar[Plan]
    drawing: ClassVar[Draw]

    def prepare(self) -> None:
        super().prepare()
        self._view: View | None = None

    def controls(self) -> list[Control]:
        ranges = self.plan.ranges.items()
        return [_control(name, own) for name, own in ranges if own.kind != "handle"]

    def draw(self) -> View:
        self._view = view = type(self).drawing(self)
        self.plot_count = max(self.plot_count, len(view.plots))
        return view

    def changed(self, names: frozenset[str], given: frozenset[str]) -> None:
        for name in filter(self._is_handle, names):
            if len(place := self.settings()[name]) != 2 or not all(map(is_number, place)):
                raise Rejected(f"{name} must be a place, as in [1, 2.5].")
        super().changed(names, given)

    def pointer(self, event: Pointer) -> None:
        if not self._is_handle(event.handle):
            super().pointer(event)
        elif event.phase in ("drag", "drop") and self._view and event.plot < len(self._view.plots):
            box = self._view.plots[event.plot].box
            digits = (3 - math.floor(math.log10(side)) for side in (box.width, box.height))
            self.set(**{str(event.handle): list(map(round, (event.x, event.y), digits))})

    def present(self) -> None:
        """Show it in a code cell at once, and in a notebook unless the cell does so itself."""
        if Picture.viewer:
            Picture.viewer(self)
        elif (shell := notebook()) and hasattr(shell, "kernel"):
            import panel as pn  # A code cell has no Panel.

            def show_if_unused() -> None:
                shell.events.unregister("post_execute", show_if_unused)
                if "_component" not in vars(self):
                    shell.display_pub.publish(*shell.display_formatter.format(self))

            if not pn.extension._loaded:
                pn.extension()
            shell.events.register("post_execute", show_if_unused)

    def _is_handle(self, name: str | None) -> bool:
        return name in self.plan.ranges and self.plan.ranges[name].kind == "handle"


class PointsFigure(LiveFigure, WithPoints):
    def source(self) -> Sample:
        assert self.plan.sample
        return self.plan.sample

    def fit_box(self, X: Floats) -> Box:
        """The one that it starts in, unless `points` are given that lie outside it."""
        box = self.plan.box
        assert box
        if self.points is None or self.plan.in_rows or (abs(box.to_unit(X) - 0.5) <= 0.5).all():
            return box
        return Box.around(X, equal=box.has_one_scale, aspect=box.aspect)

    def controls(self) -> list[Control]:
        return [*super().controls(), *self.point_controls()]

    def draw(self) -> View:
        view = super().draw()
        return replace(view, message=view.message or _HINTS[self.tool])

    def edited(self, replaced: Mapping[int, Point], added: list[Point]) -> dict[str, Any]:
        def in_row(point: Point) -> Point:
            return [point[0], point[2], point[2]] if point and self.plan.in_rows else point

        return super().edited({at: in_row(p) for at, p in replaced.items()}, [*map(in_row, added)])


class OpensItsCode(Figure):
    """A lesson's figure, whose reader can go on in a cell."""

    cell_fragment: ClassVar[Callable[[], str]]

    def controls(self) -> list[Control]:
        return [*super().controls(), Button(self.open_code, "Open the code")]

    @action
    def open_code(self) -> Effect:
        """Open the figure's code in a cell, in another tab."""
        try:
            return Effect("open", f"embed/cell.html#{type(self).cell_fragment()}")
        except ValueError as error:
            raise Rejected(str(error)) from None


def figure_class(
    plan: Plan, draw: Draw, cell_fragment: Callable[[], str] | None = None
) -> type[LiveFigure]:
    base = PointsFigure if plan.sample else LiveFigure
    title = plan.title or "Points and their model"
    members = {"plan": plan, "drawing": draw, "title": title, "cell_fragment": cell_fragment}
    for name, own in plan.ranges.items():
        if name in (*_TAKEN, *base.setting_names()) or not name.isidentifier():
            raise ValueError(f"A control cannot be called {name}, which the figure itself uses.")
        is_in_use = hasattr(base, name) or name in (*members, *_SET_WHEN_MADE, "open_code")
        members[name + ASIDE * is_in_use] = _parameter(name, own)
    # A style sheet knows a figure by the name of its class.
    return type("Code", (OpensItsCode, base) if cell_fragment else (base,), members)


def _parameter(name: str, own: Range) -> Any:
    if own.kind == "toggle":
        return param.Boolean(own.start, label=name)
    if own.kind == "menu":
        return param.Selector(default=own.start, objects=own.options, label=name)
    if own.kind == "handle":
        return param.List(own.start, label=name)
    kind: Any = param.Integer if isinstance(own.start, int) else param.Number
    # A logarithmic slider stops at two digits, which may lie just outside its ends.
    rounded = [float(f"{end:.2g}") for end in (own.low, own.high) if own.kind == "log"]
    ends = [own.low, own.high, *map(type(own.start), rounded)]
    return kind(
        own.start, bounds=(min(ends), max(ends)), softbounds=(own.low, own.high), step=own.step,
        label=name,
    )  # fmt: skip


def _control(name: str, own: Range) -> Control:
    if own.kind == "log":
        decades = math.log10(own.high / own.low)
        # A hair less, or round-off could put the last stop beyond the end.
        return Slider(name, log=True, decades=decades / math.ceil(decades * 20 - 1e-6) - 1e-11)
    kinds: dict[str, Callable[[str], Control]] = {
        "toggle": Toggle,
        "menu": Select,
        "slider": Slider,
    }
    return kinds[own.kind](name)
