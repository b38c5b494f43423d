"""The state of a figure at one step of a lesson: its settings, and what is hidden."""

import shlex
from dataclasses import dataclass, replace
from typing import Any

from boundarylab.figure.base import SECTIONS, Figure
from boundarylab.figure.settings import from_text

# What even a bare figure keeps. Readouts come and go with their layers.
_KEPT_WHEN_BARE = ("controls", "readouts", "reset", "undo", "present", "open_code")


def parse_options(text: str) -> dict[str, str]:
    """As in `C=10 show=band,C class_names='["a", "b"]'`. Two words stand alone."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters, words.escape, words.quotes = True, "", "", "'"
    options: dict[str, str] = {}
    for name, equals, value in (word.partition("=") for word in words):
        if not name or name in options:
            raise ValueError(f"Write each option once, as name=value with no spaces: {text}")
        if not equals and name not in ("remember", "skip"):
            raise ValueError(
                f"{name!r} is not an option. Put no space after a comma or around =, "
                "and start a step's words on the next line."
            )
        options[name] = value
    return options


@dataclass(frozen=True)
class Stage:
    kind: type[Figure]
    settings: dict[str, Any]  # all of them
    hidden: tuple[str, ...]

    def figure(self) -> Figure:
        return self.kind(**self.settings)

    def bare(self) -> "Stage":
        """With none of the layers and controls that steps can bring in."""
        names = [*self.kind.layer_names(), *self._hideable()]
        return self._hiding([name for name in names if name not in _KEPT_WHEN_BARE], [])

    def then(self, options: dict[str, str]) -> "Stage":
        """After these options: `show`, `hide`, and settings as they are typed in an address."""
        typed = dict(options)
        hide, show = (typed.pop(name, "").replace(",", " ").split() for name in ("hide", "show"))
        figure = self._hiding(hide, show).figure()
        figure.set(**self.values(typed))
        return replace(self._hiding(hide, show), settings=figure.settings())

    def values(self, typed: dict[str, str]) -> dict[str, Any]:
        return {name: from_text(self.kind.parameter(name), text) for name, text in typed.items()}

    def changes_from(self, settings: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in self.settings.items() if value != settings[name]}

    def _hiding(self, hide: list[str], show: list[str]) -> "Stage":
        layers, hideable = self.kind.layer_names(), self._hideable()
        for name in (*hide, *show):
            if name not in (*layers, *hideable):
                choices = ", ".join([*layers, *hideable])
                raise ValueError(f"There is no {name!r} to show or hide. Choose from: {choices}.")

        def left_out(names: list[str], before: Any) -> list[str]:
            return [name for name in names if name in (*before, *hide) and name not in show]

        omitted = {"omit": left_out(layers, self.settings["omit"])} if layers else {}
        return Stage(self.kind, self.settings | omitted, tuple(left_out(hideable, self.hidden)))

    def _hideable(self) -> list[str]:
        return [*self.kind.setting_names(), *self.kind.action_names(), *SECTIONS]
