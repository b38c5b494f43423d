"""What reaches a widget from the page besides settings, and what it can ask of the page."""

from typing import Any, Literal, NamedTuple


class Pointer(NamedTuple):
    """A mouse, a finger or the keyboard on a plot, at (x, y) in the plot's data units.

    A drag is "grab", any number of "drag", then "drop"; when Python is busy only the newest
    "drag" arrives. A press that does not move is a "tap" alone. The Delete key is "erase".
    """

    phase: Literal["grab", "drag", "drop", "tap", "erase"]
    x: float
    y: float
    handle: str | None = None  # None on empty space
    item: int = 0  # which of the handle's places
    plot: int = 0


class Upload(NamedTuple):
    """A file that was picked or dropped, or text that was pasted."""

    name: str
    content: bytes


class Shared(NamedTuple):
    """A figure as it is handed to someone else, in a link or a snippet."""

    settings: dict[str, Any]
    carries: str = ""  # a sentence on the reader's own data, if any is among the settings


class Effect(NamedTuple):
    """What an action asks the page to do with some text.

    "download" saves it under `name`, and "png" saves an SVG as pixels. "copy" puts it on the
    clipboard. "copy-link" and "open" take an address relative to the site's root.
    """

    kind: Literal["download", "png", "copy", "copy-link", "open"]
    content: str
    name: str = ""
