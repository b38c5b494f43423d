"""A live figure that a run left behind. Its code is called long after, when others have run."""

import json
from collections.abc import Callable
from typing import Any

from boundarylab.cell.interpreter import Result
from boundarylab.cell.output import Output
from boundarylab.cell.workspace import Workspace


class LeftRunning:
    def __init__(self, figure: Any, workspace: Workspace) -> None:
        from boundarylab.figure.page.player import Player  # Only such code has fetched Param.

        self.player = Player(figure)
        self.player.still = True
        self.workspace = workspace

    def detach(self) -> None:
        """From now on, names mean to the figure what they meant when its run ended."""
        self._state = self.workspace.state()

    def lend(self, work: Callable[[], Result]) -> Result:
        others = self.workspace.state()
        self.workspace.restore(self._state)
        try:
            return self.workspace.lend(work, Output(lambda *_: None))
        finally:
            self.detach()
            self.workspace.restore(others)

    def play(self, message: str) -> str:
        """The state that answers a `batch` of `inputs`."""
        return self.lend(lambda: self.player.answer(**json.loads(message)))
