"""A live figure that a run left behind. Its code is called long after, when others have run."""

import json
from collections.abc import Callable
from copy import copy
from typing import Any, TypeVar

from boundarylab.cell.output import Output
from boundarylab.cell.workspace import Workspace

Result = TypeVar("Result")


class LeftRunning:
    def __init__(self, figure: Any, workspace: Workspace) -> None:
        from boundarylab.figure.page.player import Player  # Only such code has fetched Param.

        self.player = Player(figure)
        self.player.still = True
        self._workspace = workspace

    @property
    def folder(self) -> str:
        return self._workspace.folder

    def detach(self) -> None:
        """From now on, names mean to the figure what they meant when its run ended."""
        own = self._workspace = copy(self._workspace)
        own.modules, own.sources, own.style = map(dict, (own.modules, own.sources, own.style))  # type: ignore[arg-type]
        self._variables = dict(own.variables)

    def lend(self, work: Callable[[], Result]) -> Result:
        """Its functions hold the workspace's one dict, so it is the contents that take turns."""
        variables = self._workspace.variables
        others = dict(variables)
        variables.clear()
        variables.update(self._variables)
        try:
            return self._workspace.lend(work, Output(lambda *_: None))
        finally:
            self._variables = dict(variables)
            variables.clear()
            variables.update(others)

    def play(self, message: str) -> str:
        """The state that answers a `batch` of `inputs`."""
        return self.lend(lambda: self.player.answer(**json.loads(message)))
