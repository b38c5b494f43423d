"""Turns one input from the page into one new state of a figure, in a bounded time.

Python keeps no timers. A state says what is `next`, and the page asks for it when no newer input
waits. So slow work gives way to newer input and to the other figures, in a worker or a notebook.
"""

import json
from binascii import a2b_base64, b2a_base64
from dataclasses import replace
from time import perf_counter
from typing import Any, cast

import numpy as np

from boundarylab.core.convergence import collect_failures
from boundarylab.core.steps import Steps, finish
from boundarylab.figure.base import Figure
from boundarylab.figure.events import Effect, Pointer, Upload
from boundarylab.figure.page import links, markup
from boundarylab.figure.settings import Rejected
from boundarylab.figure.view import Drawing, View
from boundarylab.plots.box import Box
from boundarylab.plots.scene import Scene

Message = dict[str, Any]

# In seconds. The first is long enough for a drag to be answered with a picture.
FIRST_SLICE, LATER_SLICE = 0.25, 0.06
# The page sends these by itself, even while a drag goes on.
NOT_THE_READERS = ("work", "tick", "redraw", "magnify")
QUESTIONS = ("hover", "share")  # these change nothing


def final_view(figure: Figure) -> View:
    """Draw a figure to the end, however long that takes."""
    return finish(cast(Steps[View], _drawing(figure)))


class Player:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.view: View | None = None
        self.magnification = 1.0  # of the marks, while the figure is presented
        self.still = False  # whether its HTML has the plots in SVG, for want of Bokeh
        self._drawing: Drawing | None = None
        self._progress = 0.0
        self._is_stale = False  # whether the view is of earlier settings
        self._sent: Message = {}

    def answer(self, inputs: list[Message], batch: int | None = None) -> str:
        """As `respond`, in JSON for the page."""
        return to_json(self.respond(inputs) | {"batch": batch})

    def respond(self, inputs: list[Message]) -> Message:
        """Apply the inputs in turn, then draw once. scripts/figure/types.js lists the fields."""
        on_set, self.figure.on_set = self.figure.on_set, lambda: None  # One drawing does for all.
        try:
            return self._state_after(inputs)
        finally:
            self.figure.on_set = on_set

    def _state_after(self, inputs: list[Message]) -> Message:
        outcomes = [self._outcome(request) for request in inputs]
        applied = [
            request for request, outcome in zip(inputs, outcomes, strict=True) if not outcome
        ]
        state: Message = {"outcomes": outcomes, "notice": self.figure.notice}
        self.figure.notice = ""
        if changes := [request for request in applied if request["kind"] != "work"]:
            self.figure.draft = bool(changes[-1].get("draft"))
            self._drawing, self._progress, self._is_stale = _drawing(self.figure), 0.0, True
            state |= self._advance(FIRST_SLICE)
        elif any(request["kind"] not in QUESTIONS for request in inputs):
            state |= self._advance(LATER_SLICE if applied else 0)
        return state | {"next": self._next(), "progress": self._progress, "stale": self._is_stale}

    def _outcome(self, request: Message) -> Message:
        """What the page needs to hear of an input: nothing, where it calls for a redraw."""
        if request["kind"] == "hover":
            return {"tip": self.figure.hover(request["plot"], *self._place(request))}
        if request["kind"] == "share":
            return {"shared": self.figure.shared()._asdict()}
        try:
            effect = self._apply(request)
        except Rejected as refusal:
            return {"rejected": str(refusal)}
        finally:
            if not request.get("draft") and request["kind"] not in NOT_THE_READERS:
                self.figure.history.end_step()
        return {"effect": effect._asdict()} if effect else {}

    def _apply(self, request: Message) -> Effect | None:
        match request["kind"]:
            case "set":
                self.figure.set(**request["settings"])
            case "start":
                self.figure.start(**request["settings"])
            case "restore":
                self.figure.restore(**request["settings"])
            case "address":
                self.figure.set(**links.settings_in(request["fragment"], type(self.figure)))
            case "pointer":
                handle, item = request.get("handle"), request.get("item", 0)
                x, y = self._place(request)
                self.figure.pointer(Pointer(request["phase"], x, y, handle, item, request["plot"]))
            case "action":
                return self._act(request)
            case "tick":
                self.figure.tick()
            case "magnify":
                self.magnification = request["by"]
        return None

    def _act(self, request: Message) -> Effect | None:
        if request["name"] not in self.figure.action_names():
            raise Rejected(f"There is no action called {request['name']!r}.")
        arguments = [request["argument"]] if "argument" in request else []
        if file := request.get("file"):
            arguments = [Upload(file["name"], a2b_base64(file["base64"]))]
        effect: Effect | None = getattr(self.figure, request["name"])(*arguments)
        return effect

    def _place(self, request: Message) -> tuple[float, float]:
        """Where a pointer is, in the units of the plot that the reader was looking at."""
        plots = self.view.plots if self.view else []
        box = plots[request["plot"]].box if request["plot"] < len(plots) else Box.centred(1)
        x, y = box.from_unit((request["u"], request["v"]))[0].tolist()
        return x, y

    def _advance(self, seconds: float) -> Message:
        shown, deadline = self.view, perf_counter() + seconds
        while self._drawing and perf_counter() < deadline and self.view is shown:
            try:
                step = next(self._drawing)
            except StopIteration as end:
                self._drawing, step = None, end.value
            if isinstance(step, View):
                self.view, self.figure.results, self._is_stale = step, step.results, False
            else:
                self._progress = max(self._progress, step)
        state: Message = {"settings": self._new_settings()}
        if self.view:
            state |= {
                "markup": markup.html_of(self.figure, self.view, still=self.still),
                "handles": [handles(scene) for scene in self.view.plots],
                "results": self.view.results,
                "fault": self.view.fault and self.view.fault._asdict(),
            }
        return state

    def _next(self) -> str | None:
        if self._drawing:
            return "work"
        if self.view and self.view.playing:
            return "tick"
        return "refine" if self.figure.draft else None

    def _new_settings(self) -> Message:
        """Only those that changed, since one of them may be a whole table."""
        sent, self._sent = self._sent, self.figure.settings()
        return {
            name: v for name, v in self._sent.items() if name not in sent or sent[name] is not v
        }


def handles(scene: Scene) -> list[Message]:
    """A scene's handles, with their places packed as 32-bit floats."""
    return [
        {"name": name, "label": label, "places": _packed(xy)} for name, label, xy in scene.handles
    ]


def to_json(state: Message) -> str:
    """Strict JSON: a NaN or an infinity among the results is a fault, and raises."""
    return json.dumps(state, allow_nan=False, default=lambda array: array.tolist())


def _packed(xy: Any) -> str:
    return b2a_base64(np.asarray(xy, dtype="<f4").tobytes(), newline=False).decode()


def _drawing(figure: Figure) -> Drawing:
    """If a fit failed, the view says so in place of its usual message."""

    def draw() -> Drawing:
        while isinstance(drawn := figure.draw(), View) and drawn.unfinished:
            yield drawn
        return drawn if isinstance(drawn, View) else (yield from drawn)

    view, failures = yield from collect_failures(draw())
    if not failures:
        return view
    said = " ".join(failures)
    return replace(view, message=said, description=f"{said} {view.description}")
