"""Tells a learner's code from a library's."""

from types import FrameType
from typing import Any

folder = ""  # where the run's files are


def is_learners(frame: FrameType) -> bool:
    """Code under `eval` or `exec`, in no module, belongs to whoever runs it."""
    while "__name__" not in frame.f_globals and frame.f_back:
        frame = frame.f_back
    return frame.f_globals.get("__name__") == "__main__" or is_attached(frame.f_globals)


def is_attached(variables: dict[str, Any]) -> bool:
    """Whether these are the variables of a module among the cell's files."""
    return variables.get("__file__") == f"{folder}/{variables.get('__name__')}.py"
