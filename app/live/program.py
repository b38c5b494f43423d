"""Runs someone's code for a figure, and makes a view of all that it prints, plots and returns."""

import inspect
import io
import linecache
import math
import random
import sys
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from itertools import chain, groupby
from time import perf_counter
from traceback import walk_stack, walk_tb
from types import FrameType
from typing import Any

import numpy as np
from markupsafe import Markup

from boundarylab.core.convergence import collect_failures
from boundarylab.drawing.sketch import Sketch
from boundarylab.figure.text import number
from boundarylab.figure.view import Fault, Readout, View, in_words
from boundarylab.live.ranges import Control
from boundarylab.plots import pyplot
from boundarylab.plots.picture import Live, Picture
from boundarylab.plots.scene import Scene
from boundarylab.plots.values import show_result

MAX_PLOTS, MAX_PRINTED, MAX_DESCRIBED = 12, 10_000, 500
MOST_IN_A_READOUT = 4  # numbers
SECONDS_UNSEEN = 0.05  # that work which yields goes on for, before it is shown
_NOT_DRAWN = ("tool", "new_class")

# It gets the figure and its controls' values. It may return, and yield, a dict of results.
Work = Callable[[Any, dict[str, Any]], object]


class Recording(io.TextIOBase):
    """What one call shows, in order."""

    encoding = "utf-8"

    def __init__(self, *, draft: bool = False) -> None:
        self.shown: list[str | Picture] = []
        self.is_coarse = False  # whether anything was drawn as a draft
        self._draft, self._room = draft, MAX_PRINTED

    def write(self, text: str, /) -> int:
        if self._room >= 0 and text:
            more = "\n… and more, which is left out." * (len(text) > self._room)
            self.shown.append(text[: self._room] + more)
            self._room -= len(text)
        return len(text)

    def show(self, picture: Picture | Live) -> None:
        if not isinstance(picture, Picture):
            raise TypeError("explore and interact cannot be used inside a live figure's own code.")
        if picture not in self.shown:
            if sum(isinstance(each, Picture) for each in self.shown) == MAX_PLOTS:
                raise ValueError(f"A live figure can show {MAX_PLOTS} plots.")
            self.shown.append(picture)

    def sketches(self) -> list[Sketch]:
        return [each for each in self.shown if isinstance(each, Sketch)]

    def is_draft(self) -> bool:
        self.is_coarse = self._draft
        return self._draft

    @contextmanager
    def listening(self) -> Iterator[None]:
        lent: list[tuple[Any, str, Any]] = [
            (Picture, "viewer", self.show),
            (Sketch, "is_draft", self.is_draft),
        ]
        if plt := sys.modules.get("matplotlib.pyplot"):  # whatever its backend
            lent.append((plt, "show", lambda *_, **__: pyplot.show_open_figures()))
        with redirect_stdout(self), redirect_stderr(self), ExitStack() as after:
            for owner, name, value in lent:
                after.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, value)
            yield


class Program:
    """The `draw` of a live figure. It runs the work again only if the settings call for that."""

    def __init__(
        self, work: Work, controls: Mapping[str, Control], hint: str, labels: dict[str, str]
    ) -> None:
        """`hint` is said under the plots. Results go by their names, unless they have `labels`."""
        self._work, self._controls, self._hint, self._labels = work, controls, hint, labels
        # For an error in a library that none of the author's code has called.
        self._made_at = next(_own_lines(walk_stack(sys._getframe())), ("", 0))
        self._chance = _chance()
        # The last run: its settings, what it showed, and the rest of it.
        self._run_of: tuple[object, Recording, Iterator[View]] = None, Recording(), iter(())
        self._last = self._last_sound = View([], "")

    def __call__(self, figure: Any) -> View:
        settings = figure.settings()
        key = {n: v for n, v in settings.items() if n in self._controls or n not in _NOT_DRAWN}
        last_key, recording, steps = self._run_of
        if key != last_key or (recording.is_coarse and not figure.draft):
            recording = Recording(draft=figure.draft)
            steps = collect_failures(self._run(figure, recording))
        elif not self._last.unfinished:
            return self._last
        try:
            view = next(steps)
        except StopIteration as end:
            view, failures = end.value
            advice = figure.sample().advice() if figure.plan.sample else ""
            if (said := advice or " ".join(failures)) and not view.fault:
                view = replace(view, message=said, description=f"{said} {view.description}")
        self._run_of, self._last = (key, recording, steps), view
        return view

    def _run(self, figure: Any, recording: Recording) -> Generator[View, None, View]:
        settings, chance = figure.settings(), self._chance
        steps = self._call(figure, recording)
        while True:
            # Random numbers are the same each time, so that only the controls change the picture.
            now, deadline = _chance(), perf_counter() + SECONDS_UNSEEN
            _restore(chance)
            try:
                with recording.listening():
                    so_far = next(steps)
                    while perf_counter() < deadline:
                        so_far = next(steps)
                chance = _chance()
            except StopIteration as end:
                return self._view(recording, settings, end.value, None)
            except (Exception, SystemExit) as error:
                if plt := sys.modules.get("matplotlib.pyplot"):
                    plt.close("all")
                return self._view(recording, settings, {}, self._fault(error))
            finally:
                _restore(now)
            results = so_far if isinstance(so_far, Mapping) else {}
            yield replace(self._view(recording, settings, results, None), unfinished=True)

    def _call(self, figure: Any, recording: Recording) -> Generator[object, None, object]:
        settings = figure.settings()
        values = {name: own.value(settings[name]) for name, own in self._controls.items()}
        returned = self._work(figure, values)
        if inspect.isgenerator(returned):
            returned = yield from returned
        results, other = (dict(returned), None) if isinstance(returned, Mapping) else ({}, returned)
        if text := show_result(other):
            print(text)
        self._check_handles(recording)
        return results

    def _view(
        self, recording: Recording, settings: dict[str, Any], results: Any, fault: Fault | None
    ) -> View:
        sketches = recording.sketches()
        others = [each for each in recording.shown if not isinstance(each, Sketch)]
        keys = list(dict.fromkeys(chain.from_iterable(sketch.keys for sketch in sketches)))
        readouts, details = list(_readouts(results, self._labels)), list(_details(others))
        words = [each if isinstance(each, str) else "" for each in others]
        said = [each.description for each in recording.shown if isinstance(each, Picture)]
        said += [in_words(readouts), "".join(words)[:MAX_DESCRIBED]]
        message = self._hint
        if fault:  # Everything keeps its place, so that the controls stay under the hand.
            before = self._last_sound
            frames = (Scene(old.box, old.x, old.y, old.title) for old in before.plots)
            sketches += [Sketch(scene, [], "") for scene in frames][len(sketches) :]
            keys = list(before.legend) or keys
            readouts = [Readout(each.label, "–") for each in before.readouts]
            message = Markup('<span class="fault">{}</span>').format(_in_words(fault))
            said = [_in_words(fault)]
        self._add_handles(sketches, settings)
        if self._last.details:  # The page keeps their room.
            details = details or [Markup("<div></div>")]
        view = View(
            [sketch.scene for sketch in sketches], " ".join(said).strip(), _plain(results), keys,
            readouts, message=message, details=details, fault=fault,
        )  # fmt: skip
        self._last_sound = self._last_sound if fault else view
        return view

    def _handle_names(self) -> list[str]:
        return [name for name, own in self._controls.items() if own.range.kind == "handle"]

    def _check_handles(self, recording: Recording) -> None:
        sketches = recording.sketches()
        names = self._handle_names()
        if names and all(sketch.log_x for sketch in sketches):
            raise ValueError(f"The handle {names[0]} needs a plot to be on, as from plot_axes.")
        for handle in chain.from_iterable(sketch.scene.handles for sketch in sketches):
            if handle.name == handle.label and handle.name not in names:
                raise ValueError(f"Make {handle.name} a control, as in {handle.name}=Handle(1, 2).")

    def _add_handles(self, sketches: list[Sketch], settings: dict[str, Any]) -> None:
        """Those that the code did not place go on its first plot."""
        placed = {handle.name for sketch in sketches for handle in sketch.scene.handles}
        first = next((sketch for sketch in sketches if not sketch.log_x), None)
        for name in self._handle_names():
            if first and name not in placed:
                with Recording().listening():  # or a notebook would show the plot too
                    first.handle(name, settings[name]).text(settings[name], name, "accent")

    def _fault(self, error: BaseException) -> Fault:
        if isinstance(error.__cause__, StopIteration):  # which a generator hands on disguised
            error = error.__cause__
        file, line = [self._made_at, *_own_lines(walk_tb(error.__traceback__))][-1]
        return Fault(file, line, f"{type(error).__name__}: {error}".rstrip(": "))


def _own_lines(frames: Iterator[tuple[FrameType, int]]) -> Iterator[tuple[str, int]]:
    """Those that are in no library."""
    for frame, line in frames:
        package = str(frame.f_globals.get("__name__", "")).partition(".")[0]
        is_library = package in ("", "boundarylab", *sys.stdlib_module_names)
        is_library |= "site-packages" in str(frame.f_globals.get("__file__"))
        if package == "__main__" or not is_library:
            yield frame.f_code.co_filename, line


def _in_words(fault: Fault) -> str:
    file = fault.file.rpartition("/")[2].strip("<>")  # A notebook's files have numbers for names.
    place = f" of {file}" * (file != "cell" and file[:1].isalpha())
    code = linecache.getline(fault.file, fault.line).strip()
    return f"Line {fault.line}{place}{code and f', “{code}”'}: {fault.text}"


def _chance() -> tuple[Any, Any]:
    """The state of Python's and NumPy's own random numbers."""
    drawer = sys.modules.get("numpy.random")
    return random.getstate(), drawer and drawer.get_state()


def _restore(chance: tuple[Any, Any]) -> None:
    random.setstate(chance[0])
    if chance[1]:
        sys.modules["numpy.random"].set_state(chance[1])


def _details(shown: list[str | Picture]) -> Iterator[Markup]:
    for is_text, run in groupby(shown, lambda each: isinstance(each, str)):
        if is_text:
            text = "".join(map(str, run)).rstrip("\n")
            yield Markup('<pre class="printed" tabindex="0">{}</pre>').format(text)
        else:
            yield from (Markup(f'<div class="wide">{each.html}</div>') for each in run)  # type: ignore[union-attr]


def _readouts(
    results: Mapping[Any, Any], labels: dict[str, str], *within: str
) -> Iterator[Readout]:
    for name, value in results.items():
        first, *rest = path = [*within, str(name)]
        label, result = (
            ", ".join([labels.get(first, first.replace("_", " ")), *rest]),
            ".".join(path),
        )
        if isinstance(value, Mapping):
            yield from _readouts(value, labels, *path)
        elif not isinstance(value, list | tuple | np.ndarray):
            yield Readout(label, _shown(value), result)
        elif len(items := np.array(value, dtype=object).ravel()) <= MOST_IN_A_READOUT:
            yield Readout(label, ", ".join(map(_shown, items)), result)


def _shown(value: Any) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    if type(value) is float:
        return "undefined" if math.isnan(value) else number(value)
    return f"{value:,}".replace("-", "−") if isinstance(value, int) else str(value)


def _plain(value: Any) -> Any:
    """As strict JSON."""
    if isinstance(value, Mapping):
        return {str(name): _plain(each) for name, each in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value if value is None or isinstance(value, int) else str(value)
