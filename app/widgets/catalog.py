"""Every widget, by its public name."""

from importlib import import_module
from typing import Any

from boundarylab.figure.settings import Rejected
from boundarylab.figure.widget import Widget, keep_results

# `soft-margin` is the class `SoftMargin` in soft_margin.py. A page imports only those it shows.
NAMES = (
    "sigmoid",
    "line",
    "descent",
    "hyperplane",
    "lift",
    "compare",
    "network",
    "softmax",
    "multiclass",
    "threshold",
    "margin",
    "soft-margin",
    "solver",
    "losses",
    "variance",
    "cross-validation",
    "kernel",
    "quiz",
    "decision",
    "playground",
)


def widget_class(name: str) -> type[Widget]:
    if name not in NAMES:
        raise Rejected(f"There is no widget called {name!r}. The widgets are: {', '.join(NAMES)}.")
    package = "playground" if name == "playground" else "widgets"
    module = import_module(f"boundarylab.{package}.{name.replace('-', '_')}")
    kind: type[Widget] = getattr(module, name.title().replace("-", ""))
    return kind


def widget(name: str, /, **settings: Any) -> Widget:
    """The named widget as a Panel component, for a notebook or `panel serve`.

    `hide` takes the names of controls to leave out.
    """
    figure = widget_class(name)(**settings)
    keep_results(figure)
    return figure
