"""What a widget shows in one state, as plain data."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

from boundarylab.figure import text
from boundarylab.plots.legend import Key
from boundarylab.plots.scene import Scene

SECONDS_APART = 0.3


class Readout(NamedTuple):
    label: str
    value: str
    result: str = ""  # which it rounds, as in "hinge.test_error". Goals are judged on its digits


class Fault(NamedTuple):
    """An error in the code behind a figure."""

    file: str
    line: int
    text: str


def in_words(readouts: Sequence[Readout]) -> str:
    """Readouts as sentences, for a description."""
    return "".join(f"{each.label}: {each.value}. " for each in readouts)


def as_shown(readouts: Sequence[Readout]) -> dict[str, float]:
    """The results that these show, each as a reader would read it off."""
    numbers = {each.result: text.read(each.value) for each in readouts if each.result}
    return {name: number for name, number in numbers.items() if number is not None}


@dataclass
class View:
    """Every text is escaped, unless it is a `Markup` such as `text.maths` gives."""

    plots: Sequence[Scene]
    description: str  # the state in words, for someone who cannot see it
    results: dict[str, Any] = field(default_factory=dict)  # what `get()` reports
    legend: Sequence[Key] = ()
    readouts: Sequence[Readout] = ()
    formulas: Sequence[str] = ()  # one a line
    message: str = ""  # what to notice or do now
    details: Sequence[str] = ()  # tables and the like, one element each, below the rest
    playing: bool = False  # ask for `Widget.tick` at every frame
    unfinished: bool = False  # ask `draw` again, as soon as no input waits
    roles: Sequence[str] = ()  # a name for each plot, for a style sheet that arranges them
    fault: Fault | None = None  # for an editor to mark, and for the build to stop at
    leading: str = ""  # the label of the readout that matters most, which is set larger


# Slow drawing yields the fraction done, or a view to show meanwhile, and returns the final view.
Drawing: TypeAlias = Generator[float | View, None, View]


class Pace:
    """When slow work should show a half-made view. In quick work, that would only flicker."""

    def __init__(self) -> None:
        self._last = perf_counter()

    def due(self) -> bool:
        if perf_counter() - self._last < SECONDS_APART:
            return False
        self._last = perf_counter()
        return True
