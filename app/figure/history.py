"""What Undo and Redo go back and forth through."""

from collections import deque
from collections.abc import Callable
from typing import Any

MAX_STEPS = 100
# To pick a point is no step. But the pick goes back with the points, which it knows by position.
NO_PICK = {"selected": None}

State = dict[str, Any]


class History:
    """Earlier values of some of a figure's settings. A large table is held once, by them all."""

    def __init__(self, read: Callable[[], State]) -> None:
        self.past: deque[State] = deque(maxlen=MAX_STEPS)
        self.future: deque[State] = deque()
        self._read, self._present = read, read()

    def end_step(self) -> None:
        """All that has changed since the last call, such as a whole drag, is one step to undo."""
        before, self._present = self._present, self._read()
        if self._present | NO_PICK != before | NO_PICK:
            self.past.append(before)
            self.future.clear()

    def undo(self) -> State:
        return self._move(self.past, self.future)

    def redo(self) -> State:
        return self._move(self.future, self.past)

    def _move(self, ahead: deque[State], behind: deque[State]) -> State:
        self.end_step()
        if ahead:
            behind.append(self._present)
            self._present = ahead.pop()
        return self._present
