"""The base of every widget: a figure that Panel can show."""

from functools import cached_property

import param

from boundarylab.figure.base import Figure, action
from boundarylab.figure.page.player import Player, final_view

try:
    from panel.viewable import Viewer

    from boundarylab.figure.page.component import FigureComponent
except ModuleNotFoundError as missing:
    if missing.name != "panel":
        raise
    # The site's worker runs figures before Panel has arrived, and makes their components itself.
    from param import Parameterized as Viewer  # type: ignore[assignment]

__all__ = ["SEEDS", "SeededWidget", "Widget", "action", "keep_results"]

SEEDS = 10**9


class Widget(Figure, Viewer):
    """`Figure` says what a subclass gives. This makes it fit in any Panel layout."""

    def __panel__(self) -> "FigureComponent":
        return self._component

    @cached_property
    def _component(self) -> "FigureComponent":
        return FigureComponent(Player(self))


def keep_results(figure: Figure) -> None:
    """Have its `results` follow its settings, until a page draws it and takes that over."""

    def work_out() -> None:
        figure.results = final_view(figure).results

    figure.on_set = work_out
    work_out()


class SeededWidget(Widget):
    """A widget whose data is random."""

    seed = param.Integer(0, bounds=(0, SEEDS), label="Seed", doc="Which sample to make.")

    @action
    def resample(self) -> None:
        """Draw a new sample."""
        self.set(seed=(self.seed + 1) % SEEDS)
