"""The controls of a figure. Each names a setting, whose Parameter gives its label and range.

They are native inputs, so they work in the starting picture before Python is up, and with a
keyboard, a finger or a screen reader. static/scripts/figure/controls.js reads their attributes.
"""

import json
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import param

from boundarylab.figure.settings import ASIDE
from boundarylab.figure.text import short


def attributes(*candidates: tuple[str, bool]) -> str:
    """Those of an element's attributes that apply, each after a space."""
    return "".join(f" {attribute}" for attribute, applies in candidates if applies)


class Control(ABC):
    @abstractmethod
    def html(self, owner: param.Parameterized) -> str: ...


@dataclass
class Setting(Control):
    """A control for one setting. `value` is shown in place of a setting that is None."""

    name: str
    label: str = ""
    value: Any = None

    def html(self, owner: param.Parameterized) -> str:
        parameters = type(owner).param.objects(instance=False)
        parameter = parameters[self.name + ASIDE * (self.name + ASIDE in parameters)]
        value = getattr(owner, str(parameter.name))
        label = escape(self.label or str(parameter.label))
        inside = self.inside(parameter, self.value if value is None else value, label)
        kind = type(self).__name__.lower()
        return f'<div class="control {kind}" data-control="{self.name}">{inside}</div>'

    @abstractmethod
    def inside(self, parameter: Any, value: Any, label: str) -> str: ...


@dataclass
class Slider(Setting):
    """Spans the Parameter's `softbounds`, or else its `bounds`, in its `step`."""

    log: bool = False
    unit: str = ""
    span: tuple[float, float] | None = None  # for a range that depends on the data
    step: float = 0  # and its step
    decades: float = 0.05  # in one step of a logarithmic slider
    digits: int = 2  # to which that rounds its setting

    def inside(self, parameter: Any, value: Any, label: str) -> str:
        low, high = self.span or parameter.get_soft_bounds()
        whole = isinstance(parameter, param.Integer)
        text = escape((f"{value:,}" if whole else short(value)) + self.unit)
        if self.log:
            low, high, value, step = *map(math.log10, (low, high, value)), self.decades
        else:
            step = self.step or parameter.step or (1 if whole else (high - low) / 100)
        flags = attributes((f'data-log="{self.digits}"', self.log), ("data-whole", whole))
        return (
            f'<label for="{self.name}">{label}</label><span class="value">{text}</span>'
            f'<input type="range" id="{self.name}" name="{self.name}" min="{low:.12g}" '
            f'max="{high:.12g}" step="{step:.12g}" value="{value:.12g}" '
            f'aria-valuetext="{text}"{flags}>'
        )


@dataclass
class NumberBox(Setting):
    def inside(self, parameter: Any, value: Any, label: str) -> str:
        step = 1 if isinstance(parameter, param.Integer) else "any"
        shown = "" if value is None else f"{value:.10g}"
        return (
            f'<label for="{self.name}">{label}</label><input type="number" id="{self.name}" '
            f'name="{self.name}" step="{step}" value="{shown}">'
        )


@dataclass
class Toggle(Setting):
    def inside(self, parameter: Any, value: Any, label: str) -> str:
        checked = attributes(("checked", bool(value)))
        return f'<label><input type="checkbox" name="{self.name}"{checked}>{label}</label>'


@dataclass
class Select(Setting):
    """A menu of the Selector's objects or, where they depend on the data, of `options`."""

    options: Mapping[str, Any] | None = None  # label: value

    def choices(self, parameter: Any, value: Any) -> list[tuple[str, str, bool]]:
        options = self.options
        if options is None:
            options = parameter.names or parameter.get_range()  # which is slow, for a drag
        if value not in options.values():  # The setting does not apply at present.
            value = self.value
        return [(escape(text), escape(json.dumps(v)), v == value) for text, v in options.items()]

    def inside(self, parameter: Any, value: Any, label: str) -> str:
        options = "".join(
            f'<option value="{code}"{attributes(("selected", chosen))}>{text}</option>'
            for text, code, chosen in self.choices(parameter, value)
        )
        return (
            f'<label for="{self.name}">{label}</label>'
            f'<select id="{self.name}" name="{self.name}">{options}</select>'
        )


@dataclass
class Segments(Select):
    """A few short choices, all in sight."""

    def inside(self, parameter: Any, value: Any, label: str) -> str:
        options = "".join(
            f'<label><input type="radio" name="{self.name}" value="{code}"'
            f"{attributes(('checked', chosen))}><span>{text}</span></label>"
            for text, code, chosen in self.choices(parameter, value)
        )
        return f"<fieldset><legend>{label}</legend><div>{options}</div></fieldset>"


@dataclass
class Checklist(Select):
    """Any of the `options`, as a list in their order."""

    not_in_all: Collection[str] = ()  # the options that All leaves unticked

    def inside(self, parameter: Any, value: Any, label: str) -> str:
        boxes = "".join(
            f'<label><input type="checkbox" name="{self.name}" value="{escape(json.dumps(option))}"'
            f"{attributes(('checked', option in (value or [])))} data-listed"
            f"{attributes(('data-not-in-all', option in self.not_in_all))}>{escape(text)}</label>"
            for text, option in (self.options or {}).items()
        )
        return (
            f'<fieldset><legend>{label}</legend><div class="choices">{boxes}</div><div class="row">'
            '<button type="button" data-ticks="true">All</button>'
            '<button type="button" data-ticks="false">None</button></div></fieldset>'
        )


@dataclass
class Action(Control):
    """A control that calls a method marked `@action`, which is given itself or by name."""

    method: Callable[..., object] | str

    @property
    def name(self) -> str:
        return self.method if isinstance(self.method, str) else self.method.__name__


@dataclass
class Button(Action):
    """The method gets `argument`, if there is one."""

    label: str
    argument: str | int | None = None
    primary: bool = False
    enabled: bool = True
    repeats: bool = False  # whether a double click is two presses

    def html(self, owner: param.Parameterized) -> str:
        name = self.name
        value = "" if self.argument is None else f' value="{escape(json.dumps(self.argument))}"'
        # aria-disabled, since a disabled button would drop the keyboard's focus.
        flags = attributes(
            ('class="primary"', self.primary),
            ('aria-disabled="true"', not self.enabled),
            ("data-repeats", self.repeats),
        )
        return (
            f'<button type="button" data-control="{name}" data-action="{name}"{value}{flags}>'
            f"{escape(self.label)}</button>"
        )


@dataclass
class FilePicker(Action):
    """The method gets an `Upload`. A figure's first picker also takes drops and pasted text."""

    label: str
    accept: str
    max_bytes: int

    def html(self, owner: param.Parameterized) -> str:
        name = self.name
        return (
            f'<label class="file" data-control="{name}"><input type="file" data-action="{name}" '
            f'accept="{self.accept}" data-max-bytes="{self.max_bytes}">{escape(self.label)}</label>'
        )


@dataclass
class Note(Control):
    """Small print among the controls."""

    text: str

    def html(self, owner: param.Parameterized) -> str:
        return f'<p class="note">{escape(self.text)}</p>'


class Row(Control):
    """Controls side by side."""

    css_class = "row"

    def __init__(self, *controls: Control) -> None:
        self.controls = controls

    def html(self, owner: param.Parameterized) -> str:
        return f'<div class="{self.css_class}">{render(self.controls, owner)}</div>'


@dataclass
class Group(Control):
    """Controls under a heading that folds. The reader's folding outlasts redraws."""

    title: str
    controls: Sequence[Control]
    open: bool = True

    def html(self, owner: param.Parameterized) -> str:
        title = escape(self.title)
        return (
            f'<details class="group" data-key="{title}"{attributes(("open", self.open))}>'
            f"<summary>{title}</summary><div>{render(self.controls, owner)}</div></details>"
        )


def render(controls: Sequence[Control], owner: param.Parameterized) -> str:
    return "".join(control.html(owner) for control in controls)
