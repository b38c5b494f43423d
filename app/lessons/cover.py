"""The picture on a lesson's card: its first figure, as the last step leaves it, or an image."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from markupsafe import Markup

from boundarylab.lessons import elements, posters
from boundarylab.lessons.elements import Element
from boundarylab.lessons.tags import FIGURE

_FIRST_PLOT = re.compile(r'<div class="canvas">(.*?)</div>', re.DOTALL)


class Cover(NamedTuple):
    plot: Markup = Markup()
    image: str = ""  # its address, from the lesson's page


def cover_of(body: str) -> Cover:
    """Of a lesson whose figures are still tags. One with `data-cover` comes first."""
    written = elements.parse(body)
    pictures = [each for each in written if each.name in (FIGURE, "img") and not each.template]
    for picture in sorted(pictures, key=lambda each: "data-cover" not in each.attributes):
        if "badge" in picture.attributes.get("src", "")[:200].lower():
            continue  # Many a notebook begins with "Open in Colab".
        if picture.name == "img":
            return Cover(image=picture.attributes.get("src", ""))
        with suppress(ValueError):  # which `tags.check` has reported
            attributes = picture.attributes | _at_last_step(picture, written)
            if plot := _FIRST_PLOT.search(posters.element(**attributes)):
                return Cover(Markup(plot[1]))
    return Cover()


def _at_last_step(figure: Element, written: list[Element]) -> dict[str, str]:
    block = next((e for e in written if e.holds(figure) and "data-start" in e.attributes), None)
    steps = [e for e in written if block and block.holds(e) and "data-changes" in e.attributes]
    if not steps or "staged" not in figure.attributes:
        return {}
    first, changes = figure.attributes["settings"], steps[-1].attributes["data-changes"]
    return {"settings": json.dumps(json.loads(first) | json.loads(changes))}
