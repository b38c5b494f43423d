"""A finished plot, and how it reaches a code cell or a notebook."""

import sys
from collections.abc import Callable
from typing import Any, ClassVar


class Live:
    """A figure with controls, which a viewer is handed as it is handed a picture."""


class Picture:
    """What a drawing function returns. `description` says in words what `html` shows."""

    # A code cell puts its own way to show a picture here.
    viewer: ClassVar[Callable[["Picture | Live"], None] | None] = None

    def __init__(self, html: str, description: str) -> None:
        self._html, self.description = html, description
        self._shown_in: int | None = None

    @property
    def html(self) -> str:
        return self._html

    def show(self) -> None:
        """Show it now, if this is a code cell or a notebook."""
        if Picture.viewer:
            Picture.viewer(self)
        elif shell := notebook():
            self._publish(shell, update=False)

    def _publish(self, shell: Any, *, update: bool) -> None:
        forms = {"text/html": self._repr_html_(), "text/plain": repr(self)}
        place = {"display_id": f"boundarylab-{shell.execution_count}-{id(self)}"}
        shell.display_pub.publish(forms, transient=place, update=update)
        self._shown_in = shell.execution_count

    def __repr__(self) -> str:
        return f"<Picture: {self.description}>"

    def _ipython_display_(self) -> None:
        # As a notebook cell's last expression, it has been shown already.
        if self._shown_in != notebook().execution_count:
            self.show()

    def _repr_html_(self) -> str:
        from importlib.resources import files  # slow to import, and a code cell never needs it

        styles = files("boundarylab.static") / "styles"
        css = "".join((styles / name).read_text("utf-8") for name in ("tokens.css", "plot.css"))
        box = (
            "max-width:560px;padding:12px;background:var(--paper);color:var(--ink);"
            "font:14px/1.4 var(--sans)"
        )
        # Nested, the rules cannot touch the rest of the notebook.
        return (
            f'<style>.boundarylab-picture{{{css}}}</style><div class="boundarylab-picture">'
            f'<div class="root" style="{box}">{self.html}</div></div>'
        )


def notebook() -> Any:
    ipython = sys.modules.get("IPython")
    return ipython and ipython.get_ipython()
