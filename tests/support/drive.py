"""Drives a widget without a browser, through the same inputs that a page sends."""

import json
import re
from base64 import b64encode
from functools import cache

from boundarylab.figure.page.player import Player, to_json
from boundarylab.lessons import posters
from boundarylab.lessons.reading import read_lesson
from boundarylab.toolchain.tools import STATIC
from boundarylab.widgets.catalog import NAMES, widget_class


@cache
def kind_named(name):
    """One of the catalog, or the figure of a shipped lesson's fence, as the build draws it."""
    if name not in NAMES:
        for lesson in (STATIC / "lessons").glob("*.md"):
            if re.search(rf"^```figure id={name}(?!\S)", lesson.read_text("utf-8"), re.MULTILINE):
                read_lesson(lesson)
                return [k for key, k in posters._OF_FENCES.items() if key.startswith(f"{name} ")][
                    -1
                ]
    return widget_class(name)


class Driver:
    def __init__(self, name, **settings):
        self.widget = (kind_named(name) if isinstance(name, str) else name)(**settings)
        self.player = Player(self.widget)
        self.state = {}
        self.send(kind="redraw")

    @property
    def view(self):
        return self.player.view

    @property
    def results(self):
        return self.state["results"]

    def send(self, **request):
        """Send one input, finish the work that it starts, and return its outcome."""
        outcome = self._respond(request)
        while self.state["next"] == "work":
            self._respond({"kind": "work"})
        return outcome

    def set(self, **settings):
        assert self.send(kind="set", settings=settings) == {}
        return self.results

    def refusal(self, **settings):
        return self.send(kind="set", settings=settings)["rejected"]

    def press(self, name, *argument):
        return self.send(
            kind="action", name=name, **({"argument": argument[0]} if argument else {})
        )

    def upload(self, action, name, content):
        file = {"name": name, "base64": b64encode(content).decode()}
        return self.send(kind="action", name=action, file=file)

    def pointer(self, phase, at, handle=None, item=0, plot=0):
        """`at` is in data units."""
        u, v = self.view.plots[plot].box.to_unit(at)[0].tolist()
        where = {"u": u, "v": v, "handle": handle, "item": item, "plot": plot}
        return self.send(kind="pointer", phase=phase, draft=phase in ("grab", "drag"), **where)

    def place(self, handle, item=0, plot=0):
        scene = self.view.plots[plot]
        group = next(group for group in scene.handles if group.name == handle)
        return scene.box.from_unit(group.xy[item])[0]

    def drag(self, handle, item, to, plot=0):
        self.pointer("grab", self.place(handle, item, plot), handle, item, plot)
        for phase in ("drag", "drop"):
            self.pointer(phase, to, handle, item, plot)
        return self.results

    def _respond(self, request):
        self.state |= json.loads(to_json(self.player.respond([request])))
        return self.state["outcomes"][0]
