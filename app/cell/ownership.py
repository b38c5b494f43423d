"""Tells a learner's code from a library's."""

from types import FrameType
from typing import Any

folder = ""  # where the run's files are


def is_cell(filename: str) -> bool:
    """A lone cell's code is in `<cell>`, and that of a session's in `<cell 2>` and the like."""
    return filename.startswith("<cell")


def is_learners(frame: FrameType) -> bool:
    """Code under `eval` or `exec`, in no module, belongs to whoever runs it."""
    while "__name__" not in frame.f_globals and frame.f_back:
        frame = frame.f_back
    return frame.f_globals.get("__name__") == "__main__" or is_attached(frame.f_globals)


def is_attached(variables: dict[str, Any]) -> bool:
    """Whether these are the variables of a module among the cell's files."""
    path = str(variables.get("__file__"))
    is_library = "/site-packages/" in path or "boundarylab" in str(variables.get("__name__"))
    return path.startswith(f"{folder}/") and not is_library
