"""What the build runs in a cell's Python to draw a lesson's own figure, for figure_server.py."""

import json
import pickle
from functools import lru_cache

from boundarylab.figure.page.player import final_view
from boundarylab.runtime.fences import CodeError, fence_class

_kind = lru_cache(8)(fence_class)


def answer(settings: str, *fence: str) -> str:
    """The view of these settings or, with none, the figure's plan."""
    found: object
    try:
        kind = _kind(*fence)
        found = final_view(kind(**json.loads(settings))) if settings else kind.plan
    except CodeError as error:
        found = error.args
    return pickle.dumps(found, protocol=4).hex()
