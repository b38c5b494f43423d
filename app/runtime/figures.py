"""The figures that one worker runs. static/scripts/worker/figures.js calls these functions.

A figure opens before Panel has loaded, and `play` answers its inputs in SVG. `link` then gives the
same player a Panel component, and from there on its inputs come through `exchange`.
"""

import gc
import json
import sys
from typing import TYPE_CHECKING, Any

from boundarylab.figure.page import links
from boundarylab.figure.page.player import Message, Player
from boundarylab.figure.settings import Rejected
from boundarylab.figure.widget import Widget
from boundarylab.widgets.catalog import widget_class

if TYPE_CHECKING:
    from boundarylab.runtime.documents import LinkedDocument

# Collecting would hold up the next page's figure. But a table must go before another comes.
_LARGE_SETTINGS = 100_000

_players: dict[int, Player] = {}
_documents: dict[int, "LinkedDocument"] = {}
_closed: list[Player] = []


def open_figure(key: int, request: str) -> dict[str, Any]:
    """Make a figure from `widget`, `settings`, `hide`, `fragment` and, on a retry, `resume`.

    A lesson's own figure also has a `fence`, as for `fence_class`. The answer may say why it was
    `rejected`. A bad fragment, which a reader rather than an author is likely to meet, gives a
    `notice` and is left out. Until Panel has loaded, the answer has the figure's first `state` too.
    """
    asked, notice = json.loads(request), ""
    try:
        kind = _fence(*asked["fence"]) if "fence" in asked else widget_class(asked["widget"])
        asked["settings"] = kind.up_to_date(asked["settings"])
        for name in asked["settings"]:
            kind.parameter(name)
        try:
            linked = links.settings_in(asked["fragment"], kind)
            widget = kind(hide=asked["hide"], **(asked["settings"] | linked))
        except Rejected as refusal:
            widget = kind(hide=asked["hide"], **asked["settings"])
            notice = f"{refusal} The figure opened without the link's settings."
        widget.restore(**asked["resume"])
    except Rejected as refusal:
        return {"rejected": str(refusal)}
    _players[key] = Player(widget)
    if "boundarylab.runtime.documents" in sys.modules:
        return {"notice": notice}
    return {"notice": notice, "state": _in_svg(key, [{"kind": "redraw"}], batch=None)}


def _fence(code: str, folder: str, *files: str) -> type[Widget]:
    from boundarylab.runtime.fences import fence_class  # Most pages need none of a cell's modules.

    return fence_class(code, folder, *files)


def play(key: int, message: str) -> str:
    """The state that answers a `batch` of `inputs`."""
    return _in_svg(key, **json.loads(message))


def _in_svg(key: int, inputs: list[Message], batch: int | None) -> str:
    _players[key].still = True
    return _players[key].answer(inputs, batch)


def link(key: int) -> dict[str, Any]:
    """The figure as a whole Bokeh document."""
    from boundarylab.runtime.documents import LinkedDocument  # Panel arrives after this module

    _documents[key] = LinkedDocument(_players[key])
    return _documents[key].whole()


def exchange(key: int, patch: str) -> dict[str, Any]:
    return _documents[key].exchange(patch)


def close_figure(key: int) -> None:
    if key in _documents:
        _documents.pop(key).close()
    if key in _players:
        size = sum(map(sys.getsizeof, _players[key].figure.settings().values()))
        _closed.append(_players.pop(key))
        if size > _LARGE_SETTINGS:
            free_closed()


def free_closed() -> None:
    if _closed:
        _closed.clear()
        for name in ("last_exc", "last_value", "last_traceback"):  # they hold a figure that failed
            vars(sys).pop(name, None)
        gc.collect()  # a widget and its component refer to each other, and may hold a large table


def census() -> dict[str, int]:
    """What this Python holds, for tests and benchmarks."""
    free_closed()
    gc.collect()
    figures = sum(isinstance(thing, Player) for thing in gc.get_objects())
    return {"figures": figures, "objects": len(gc.get_objects())}
