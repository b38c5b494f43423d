"""What both exports of Python code need."""

import ast
import math
from collections.abc import Mapping
from typing import Any

from boundarylab.playground.fitting.fit import Fit
from boundarylab.playground.fitting.warnings import warning


class Variable(str):
    """A name, to be written without quotes."""

    def __repr__(self) -> str:
        return str(self)


def call(function: str, arguments: Mapping[str, Any], *values: object) -> str:
    """`values` come first, without names."""
    named = (
        f"{name}={'np.inf' if value == math.inf else repr(value)}"
        for name, value in arguments.items()
    )
    return f"{function}({', '.join([*map(repr, values), *named])})"


def no_fit(fit: Fit) -> str:
    return f'print("There is no fit.", {warning(fit)!r})'


def needed_names(code: str) -> set[str]:
    """Those that it uses and never assigns, which tell what must be imported or defined."""
    names = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)]
    assigned = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    return {name.id for name in names} - assigned
