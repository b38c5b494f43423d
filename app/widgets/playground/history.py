"""Undo and redo."""

from collections import deque
from collections.abc import Hashable
from typing import Any

MAX_STEPS = 100

State = dict[str, Any]


class History:
    """States share their unchanged values, so that a large table is held once."""

    def __init__(self, present: State) -> None:
        self.past: deque[State] = deque(maxlen=MAX_STEPS)
        self.future: list[State] = []
        self._present = present
        self._gesture: Hashable = None

    def record(self, state: State, gesture: Hashable = None) -> None:
        """Changes in a row that name the same gesture are undone together."""
        if state == self._present:
            return
        if gesture is None or gesture != self._gesture:
            self.past.append(self._present)
        self._present, self._gesture = state, gesture
        self.future.clear()

    def undo(self) -> State:
        if self.past:
            self.future.append(self._present)
            self._present, self._gesture = self.past.pop(), None
        return self._present

    def redo(self) -> State:
        if self.future:
            self.past.append(self._present)
            self._present, self._gesture = self.future.pop(), None
        return self._present
