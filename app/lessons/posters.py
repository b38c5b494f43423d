"""Pictures of the figures' real starting states, drawn at build time."""

import json
from contextlib import suppress
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from boundarylab.figure.page import markup
from boundarylab.figure.page.player import final_view, handles
from boundarylab.figure.page.standalone import STYLESHEETS
from boundarylab.figure.settings import Rejected
from boundarylab.figure.view import View
from boundarylab.figure.widget import Widget
from boundarylab.plots import html
from boundarylab.toolchain.assets import styles
from boundarylab.widgets.catalog import widget_class

_COLOR_SCHEMES = {"": "inherit", "light": "light", "dark": "dark", "auto": "light dark"}
_OF_FENCES: dict[str, type[Widget]] = {}


def register(name: str, digest: str, kind: type[Widget]) -> str:
    """Gives what a lesson's own figure is called here, which changes whenever its code does."""
    _OF_FENCES.setdefault(f"{name} {digest}", kind)
    return f"{name} {digest}"


def kind_of(name: str) -> type[Widget]:
    return _OF_FENCES.get(name) or widget_class(name)


@lru_cache(256)
def poster(name: str, settings: str = "{}") -> dict[str, Any]:
    """What a page needs to show a figure, and take inputs for it, before Python is up."""
    widget, view = drawn(name, settings)
    return {
        "markup": markup.html_of(widget, view, still=True),
        "handles": [handles(scene) for scene in view.plots],
    }


def element(widget: str = "", **attributes: str) -> Markup:
    """A <boundary-lab> that holds its poster, so that it shows and prints with no script."""
    picture = poster(widget, attributes.get("settings") or "{}")
    hidden = kind_of(widget).checked_hide(attributes.get("hide", ""))
    hiding = "".join(f'[data-control="{name}"]{{display:none!important}}' for name in hidden)
    theme = attributes.get("theme", "")
    if theme not in _COLOR_SCHEMES:
        raise Rejected(f"There is no theme called {theme!r}. The themes are: light, dark, auto.")
    return Markup(
        '<boundary-lab widget="{}" status="poster"{}><template shadowrootmode="open">'
        '<style>{}</style><div class="root{}" style="color-scheme:{}"><style id="hidden">{}</style>'
        '<div class="body" data-handles="{}">{}</div></div></template></boundary-lab>'
    ).format(
        widget.partition(" ")[0],
        Markup().join(Markup(' {}="{}"').format(*pair) for pair in attributes.items()),
        Markup(styles(*STYLESHEETS)),
        " bare" * ("controls" in hidden),
        _COLOR_SCHEMES[theme],
        Markup(hiding),
        json.dumps(picture["handles"]),
        Markup(picture["markup"]),
    )


def thumbnail(name: str, **settings: Any) -> Markup:
    return Markup(html.still(drawn(name, json.dumps(settings))[1].plots[0]))


def object_in(attribute: str, typed: str | None) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(value := json.loads(typed or "{}"), dict):
            return value
    example = """settings='{"C": 10}'"""
    raise Rejected(f"{attribute}= must be a JSON object in straight quotes, as in {example}.")


def figure_of(name: str, settings: str) -> Widget:
    """From the attributes of its tag."""
    try:
        return kind_of(name)(**object_in("settings", settings))
    except TypeError as error:  # as from a name that the constructor has for its own use
        raise Rejected(f"These settings cannot be used: {error}.") from None


@lru_cache(256)  # A preview runs for hours.
def drawn(name: str, settings: str = "{}") -> tuple[Widget, View]:
    widget = figure_of(name, settings)
    return widget, final_view(widget)
