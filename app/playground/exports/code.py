"""Calls, written as Python."""

import math
from collections.abc import Mapping, Sequence
from typing import Any


class Variable(str):
    """A name, to be written without quotes."""

    def __repr__(self) -> str:
        return str(self)


def call(function: str, arguments: Mapping[str, Any], values: Sequence[object] = ()) -> str:
    """`values` come first, without names."""
    named = (
        f"{name}={'np.inf' if value == math.inf else repr(value)}"
        for name, value in arguments.items()
    )
    return f"{function}({', '.join([*map(repr, values), *named])})"
