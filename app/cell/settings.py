"""What code can change in a library, and not in a variable, that later code would show."""

import sys
from collections.abc import Callable
from typing import Any


def _pandas_options(pandas: Any) -> dict[str, Any]:
    names = (f"display.{name}" for name in ("max_columns", "max_rows", "max_colwidth", "width"))
    return {n: pandas.get_option(n) for n in (*names, "display.precision", "display.float_format")}


# By module: how to read its settings, and how to put them back.
_WAYS: dict[str, tuple[Callable[[Any], Any], Callable[[Any, Any], object]]] = {
    "random": (lambda m: m.getstate(), lambda m, kept: m.setstate(kept)),
    "numpy.random": (lambda m: m.get_state(), lambda m, kept: m.set_state(kept)),
    "numpy": (lambda m: m.get_printoptions(), lambda m, kept: m.set_printoptions(**kept)),
    "sklearn": (lambda m: m.get_config(), lambda m, kept: m.set_config(**kept)),
    "pandas": (_pandas_options, lambda m, kept: [m.set_option(*each) for each in kept.items()]),
}
_RANDOM = ("random", "numpy.random")
_defaults: dict[str, Any] = {}


def note_defaults() -> None:
    """Call it after each of a learner's imports, before they can have changed anything."""
    for name in _WAYS.keys() - _defaults.keys():
        if sys.modules.get(name) and name not in _RANDOM:
            _defaults[name] = _WAYS[name][0](sys.modules[name])


def current(*, is_seeded: bool) -> dict[str, Any]:
    """Random numbers that no code has seeded are to differ each time, so they are left out."""
    names = [name for name in _WAYS if sys.modules.get(name) and (is_seeded or name not in _RANDOM)]
    return {name: _WAYS[name][0](sys.modules[name]) for name in names}


def restore(kept: dict[str, Any]) -> None:
    for name, value in (_defaults | kept).items():
        if module := sys.modules.get(name):
            _WAYS[name][1](module, value)
