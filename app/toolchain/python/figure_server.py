"""Asks a cell's Python what a lesson's own figure looks like."""

import atexit
import json
import pickle
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from boundarylab.toolchain.python.under_node import CellPython, cell_python_key
from boundarylab.toolchain.tools import cached, digest, say, write_whole

TIME_LIMIT = 60  # seconds for each answer, of which the first may import a large package
_SCRIPT = """
from boundarylab import explore  # which shows that Param is needed
from boundarylab.runtime.fences import answer_the_build as answer
"""
_python = CellPython(_SCRIPT)
_python_key = cache(cell_python_key)
atexit.register(_python.close)


def key_of(code: str, files: Mapping[str, Path]) -> str:
    return digest(code, *(part for pair in files.items() for part in pair))


def ask(code: str, files: Mapping[str, Path], settings: Mapping[str, Any] | None) -> Any:
    """A `View`, the `Plan` if there are no settings, or the words and the line of an error."""
    key, asked = key_of(code, files), "" if settings is None else json.dumps(settings)
    store = cached("figures", _python_key(), "Drawing the lessons' own figures", lambda _: None)
    kept = store / digest(key, asked)
    if not kept.is_file():
        outcome, text = _python.ask(
            key, asked, code, *files, codes=[code], files=files, seconds=TIME_LIMIT
        )
        if outcome == "late":
            return f"This code was still running after {TIME_LIMIT} seconds.", 0
        if outcome == "crashed":
            say(text)
            return "This code crashed Python.", 0
        write_whole(kept, bytes.fromhex(text))
    return pickle.loads(kept.read_bytes())
