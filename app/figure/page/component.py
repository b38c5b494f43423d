"""The Panel component that shows a figure: its HTML, with a Bokeh canvas in each plot."""

import json
from collections.abc import Sequence
from typing import Any, ClassVar

import param
from bokeh.core.properties import validate
from panel.custom import JSComponent
from panel.io.document import hold
from panel.io.model import remove_root
from panel.io.state import set_curdoc
from panel.reactive import Reactive
from panel.viewable import Children

from boundarylab.figure.page.player import Message, Player, to_json
from boundarylab.figure.view import View
from boundarylab.plots.canvas import Canvases
from boundarylab.plots.scene import Scene


class _Pane(Reactive):
    """Holds a plot. Panel's own pane searches through the plot, and imports every other pane."""

    plot = param.Parameter()

    def _get_model(self, doc: Any, root: Any = None, parent: Any = None, comm: Any = None) -> Any:
        if self.plot.document not in (None, doc):  # a notebook shows the figure a second time
            remove_root(self.plot, doc)
        self._models[root.ref["id"]] = (self.plot, parent)
        return self.plot


class FigureComponent(JSComponent):
    """Inputs arrive as Panel messages. Each is answered with new glyph data and a message."""

    state = param.String(doc="The latest answer, as JSON, for a page to start from")
    hide = param.String(doc="The names of the controls to hide")
    plots = Children()

    # The site's pages bring the figure's script themselves, and set this to False.
    carries_script: ClassVar[bool] = True
    _render_policy = "manual"  # or a new plot would run the script again

    def __init__(self, player: Player) -> None:
        """A player that has been answering in SVG carries on, even in the middle of a drag."""
        figure, has_begun = player.figure, player.still
        super().__init__(  # type: ignore[no-untyped-call]
            hide=" ".join(figure.hidden),
            sizing_mode="stretch_width",
            margin=(12, 0, 0, 0),  # for Present, on the figure's edge
        )
        self._canvases = Canvases()
        self._player, player.still = player, False
        self._painted: tuple[View | None, float] = (None, 0)
        figure.on_set = self._refresh
        self._answer([{"kind": "work" if has_begun else "redraw"}], batch=None)

    def _refresh(self) -> None:
        """Redraw after Python code changed a setting."""
        self._answer([{"kind": "set", "settings": {}}], batch=None)

    def _process_bokeh_event(self, doc: Any, event: Any) -> None:
        """As Panel's, without its busy indicator, which would cost a quarter of an input's time."""
        with set_curdoc(doc):
            self._process_event(event)

    def _handle_msg(self, data: Any) -> None:
        batch, inputs = data["batch"], json.loads(data["inputs"])
        try:
            self._answer(inputs, batch)
        except Exception as error:
            self._send_msg(to_json({"batch": batch, "failure": repr(error)}))
            raise

    def _answer(self, inputs: list[Message], batch: int | None) -> None:
        player = self._player
        state = player.answer(inputs, batch)
        shown, shown_at = self._painted
        view, magnification = self._painted = player.view, player.magnification
        with hold():
            if view is not shown or magnification != shown_at:
                self._paint(view.plots if view else [], magnification)
            with param.discard_events(self):  # to sync it, Panel would visit every Bokeh model
                self.state = state
            self._send_msg(state)

    def _paint(self, scenes: Sequence[Scene], magnification: float) -> None:
        # Columns are built from one scene, so Bokeh's costly check of each value adds nothing.
        # Nothing may be sent meanwhile: without checks, Bokeh takes a field for a constant.
        with validate(False):
            added = self._canvases.show(scenes, magnification)
        if added:
            self.plots = [*self.plots, *(_Pane(plot=plot) for plot in added)]  # type: ignore[no-untyped-call]

    @classmethod
    def _render_esm(cls, *_: Any, **__: Any) -> str:
        if not cls.carries_script:
            return ""
        from boundarylab.figure.page.standalone import notebook_module  # slow to import

        return notebook_module()
