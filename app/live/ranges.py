"""Controls as people write them, such as `(1, 50)`, and the values that each can take."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple

import numpy as np

UNKNOWN: Any = object()  # the start of a control whose function or model gives none
MAX_OPTIONS = 200
FEWEST_STEPS = 40
_FORMS = "(low, high), (low, high, step), Log(low, high), a list, True, False or Handle(x, y)"


class Log(NamedTuple):
    """A slider on a logarithmic scale."""

    low: float
    high: float


class Handle(NamedTuple):
    """A place that can be dragged on a plot, starting at (x, y). Its value is an array of two."""

    x: float
    y: float


@dataclass(frozen=True)
class Range:
    """One control, as plain data."""

    kind: Literal["slider", "log", "menu", "toggle", "handle"]
    start: Any  # for a slider, its type says whether the values are whole
    low: float = 0
    high: float = 0
    step: float = 0
    options: dict[str, Any] = field(default_factory=dict)  # label: setting


class Control(NamedTuple):
    range: Range
    choices: tuple[Any, ...] = ()  # what a menu's options stand for, which may be any objects

    def value(self, setting: Any) -> Any:
        """What the code is given."""
        if self.range.kind == "menu":
            return self.choices[_place(setting, self.range.options.values()) or 0]
        if self.range.kind == "handle":
            return np.array(setting, dtype=float)
        return type(self.range.start)(setting)


def optional_arguments(function: Callable[..., object]) -> dict[str, Any]:
    """With their defaults, at which their controls start."""
    given = inspect.signature(function).parameters.values()
    return {each.name: each.default for each in given if each.default is not each.empty}


def read_control(name: str, written: Any, own: Any = UNKNOWN) -> Control:
    """It starts at `own`, or as near as it can."""
    if isinstance(written, bool | np.bool_):
        return Control(Range("toggle", bool(own if isinstance(own, bool | np.bool_) else written)))
    is_numbers = isinstance(written, tuple) and all(map(_is_number, written))
    if isinstance(written, Handle) and is_numbers:
        return Control(Range("handle", [float(written.x), float(written.y)]))
    if is_numbers and len(written) in (2, 3):
        return Control(_slider(name, written, own))
    is_slider = isinstance(written, tuple) and any(isinstance(each, Real) for each in written)
    if isinstance(written, Iterable) and not is_slider and not isinstance(written, str):
        return _menu(name, written, own)
    raise TypeError(f"{name}={written!r} is not a control. Write {_FORMS}.")


def _slider(name: str, written: tuple[Any, ...], own: Any) -> Range:
    low, high, *step = written
    is_log = isinstance(written, Log)
    if not low < high or (is_log and low <= 0) or (step and not 0 < step[0] <= high - low):
        rule = "0 < low < high" if is_log else "low < high" + ", and room for a step" * len(step)
        raise ValueError(f"{name}={written!r} cannot be a slider, which needs {rule}.")
    deciding = [*written, own] if _is_number(own) else [*written, 0.5] if is_log else written
    kind = int if all(isinstance(each, Integral) for each in deciding) else float
    if _is_number(own):
        start = min(max(own, low), high)
    elif is_log:
        start = float(f"{math.sqrt(low * high):.2g}")
    else:
        size = step[0] if step else 1 if kind is int else _step(low, high, low)
        start = float(f"{low + (high - low) / 2 // size * size:.12g}")
    size = step[0] if step else 1 if kind is int else _step(low, high, start)
    return Range("log" if is_log else "slider", kind(start), kind(low), kind(high), kind(size))


def _step(low: float, high: float, start: float) -> float:
    """The largest round step that is fine enough, and that reaches the start and both ends."""
    power = math.floor(math.log10((high - low) / FEWEST_STEPS))
    for size in (float(f"{digit}e{power - less}") for less in (0, 1) for digit in (5, 2, 1)):
        counts = [(high - low) / size, (start - low) / size]
        if counts[0] >= FEWEST_STEPS and all(abs(n - round(n)) < 1e-6 for n in counts):
            return size
    return (high - low) / 100


def _menu(name: str, written: Any, own: Any) -> Control:
    items = list(written.items() if isinstance(written, Mapping) else written)
    if not 1 <= len(items) <= MAX_OPTIONS:
        raise ValueError(f"{name} needs from 1 to {MAX_OPTIONS} options, and has {len(items):,}.")
    are_pairs = all(isinstance(item, tuple) and len(item) == 2 for item in items)
    has_labels = are_pairs and (
        isinstance(written, Mapping) or all(isinstance(label, str) for label, _ in items)
    )
    options: dict[str, Any] = {}
    choices = []
    for item in items:
        choice = item[1] if has_labels else item
        choice = choice.item() if isinstance(choice, np.generic) else choice
        label = str(item[0]) if has_labels else str(getattr(choice, "__name__", choice))
        label += f" ({len(options) + 1})" * (label in options)
        is_plain = choice is None or isinstance(choice, str | bool) or _is_number(choice)
        options[label] = choice if is_plain and not has_labels else label
        choices.append(choice)
    start = list(options.values())[_place(own, choices) or 0]
    return Control(Range("menu", start, options=options), tuple(choices))


def _place(wanted: Any, among: Iterable[Any]) -> int | None:
    def is_it(other: Any) -> bool:
        return other is wanted or (
            isinstance(other, str | Real | tuple)
            and isinstance(wanted, str | Real | tuple)
            and isinstance(other, bool) == isinstance(wanted, bool)
            and other == wanted
        )

    return next((place for place, other in enumerate(among) if is_it(other)), None)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
