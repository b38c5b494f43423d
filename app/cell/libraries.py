"""Makes libraries behave in a cell as they do in a notebook, or else fail at once."""

import os
import sys
import warnings
from types import ModuleType
from typing import Any, NoReturn

from boundarylab.plots.pyplot import BACKEND
from boundarylab.plots.values import display


def lend_matplotlib(style: dict[str, Any]) -> None:
    """Its settings go with the variables, so no cell depends on which other ran last."""
    os.environ["MPLBACKEND"] = BACKEND
    if matplotlib := sys.modules.get("matplotlib"):
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(style)
        matplotlib.use(BACKEND)


def take_back_matplotlib(style: dict[str, Any]) -> None:
    os.environ.pop("MPLBACKEND", None)
    if matplotlib := sys.modules.get("matplotlib"):
        settings = matplotlib.rcParams
        style.update({name: settings[name] for name in settings if name != "backend"})
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")  # what an error left half drawn


def hide_false_warnings() -> None:
    # After `figure.show()` or `matplotlib.use("Agg")`, the figure is shown all the same.
    warnings.filterwarnings("ignore", r"FigureCanvas\w+ is non-interactive")
    warnings.filterwarnings("ignore", "Invalid cache, redownloading")  # from `fetch_openml`
    warnings.filterwarnings("ignore", "JsProxy", module="threadpoolctl")


class NoNetworkError(OSError):
    """It is no `URLError`, after which libraries wait and try again."""


def refuse_downloads() -> None:
    """pandas, scikit-learn and seaborn all download through urllib."""

    def refuse(_: object, request: Any) -> NoReturn:
        raise NoNetworkError(f"cannot download {request.full_url}")

    urllib: Any = sys.modules.get("urllib.request")
    if hasattr(urllib, "UnknownHandler"):  # It may be half imported.
        urllib.HTTPHandler.http_open = urllib.UnknownHandler.unknown_open = refuse
        if hasattr(urllib, "HTTPSHandler"):
            urllib.HTTPSHandler.https_open = refuse


class _Unshown:
    """Stands for `HTML`, `Image`, `clear_output` and the rest of `IPython.display`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, *_: object, **__: object) -> "_Unshown":
        return self

    def __repr__(self) -> str:
        return f"IPython's {self._name} needs a notebook, so it is left out."


class _IPython(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Unshown(name)


def ipython(name: str) -> ModuleType:
    """For a learner's `import`. It is not in `sys.modules`, where libraries would believe it."""
    package, displays = _IPython("IPython"), _IPython("IPython.display")
    vars(package).update(display=displays, core=package)
    vars(displays).update(display=display)
    return displays if name.endswith(".display") else package
