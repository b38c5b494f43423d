"""The Panel component that shows a widget: its HTML, with a Bokeh pane in each plot."""

from typing import Any, ClassVar

import param
from bokeh.core.properties import validate
from panel.custom import JSComponent
from panel.io.document import hold
from panel.pane import Bokeh
from panel.viewable import Children

from boundarylab.plots.canvas import canvases
from boundarylab.widgets.parts.player import Message, Player, to_json
from boundarylab.widgets.parts.widget import Widget


class Frame(JSComponent):
    """Inputs arrive as messages. Each is answered with one new `state`, and new glyph data."""

    state = param.String(doc="The latest answer, as JSON")
    hide = param.String(doc="The names of the controls to hide")
    plots = Children()

    # The site's pages bring the frame's script themselves, and set this to False.
    carries_script: ClassVar[bool] = True

    def __init__(self, widget: Widget) -> None:
        with validate(False):  # they are the same each time
            made = canvases(widget.plot_count)
        super().__init__(  # type: ignore[no-untyped-call]
            plots=[Bokeh(canvas.plot, autodispatch=False) for canvas in made],
            hide=" ".join(widget.hidden),
            sizing_mode="stretch_width",
        )
        self._canvases = made
        self._player = Player(widget)
        self._responding = False

    def respond(self, inputs: list[Message], batch: int | None = None) -> str:
        """Update the plots, and return the new state, which names the `batch` that it answers."""
        shown = self._player.view
        self._responding = True
        try:
            state = to_json(self._player.respond(inputs) | {"batch": batch})
        finally:
            self._responding = False
        view = self._player.view
        # Columns are built from one scene, so Bokeh's costly check of each value adds nothing.
        with validate(False):
            if view and view is not shown:
                for index, canvas in enumerate(self._canvases):
                    canvas.show(view.plots[index] if index < len(view.plots) else None)
        return state

    def refresh(self) -> None:
        """Redraw after Python code changed a setting."""
        if not self._responding:
            with hold():
                self.state = self.respond([{"kind": "redraw"}])

    def _handle_msg(self, data: Any) -> None:
        with hold():
            try:
                self.state = self.respond(data["inputs"], data["batch"])
            except Exception as error:
                self.state = to_json({"batch": data["batch"], "failure": repr(error)})
                raise

    @classmethod
    def _render_esm(cls, *_: Any, **__: Any) -> str:
        if not cls.carries_script:
            return ""
        from boundarylab.widgets.parts.standalone import frame_module  # slow to import

        return frame_module()
