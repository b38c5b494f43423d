"""`RandomState` counts in C's `long`, so a browser's would cut a large draw short in silence."""

from functools import wraps
from types import MethodType
from typing import Any

import numpy as np


def uncut(function: Any) -> Any:
    """What draws as this function does on a laptop, or else refuses."""
    kind, _, name = getattr(function, "__qualname__", "").partition(".")
    if kind != "RandomState" or name not in _DRAWS:
        return function
    if isinstance(function, MethodType):  # such as `np.random.poisson`
        return MethodType(uncut(function.__func__), function.__self__)

    @wraps(function)
    def draw(state: Any, *given: Any, **named: Any) -> Any:
        counts = _DRAWS[name](function, state, *given, **named)
        if np.any(counts == 2**31 - 1):
            raise OverflowError(f"This draw is too large here. Use np.random.default_rng().{name}.")
        return counts if isinstance(counts, np.ndarray) else int(counts)

    return draw


def _geometric(real: Any, state: Any, p: Any, size: Any = None) -> Any:
    chance = np.asarray(p, float)
    if not ((chance > 1e-16) & (chance < 1e-6)).all():
        return real(state, p, size)
    uniform = state.random_sample(chance.shape if size is None else size)
    return np.ceil(np.log1p(-uniform) / np.log(1 - chance)).astype(np.int64)


def _zipf(real: Any, state: Any, a: Any, size: Any = None) -> Any:
    """Devroye's rejection method. A browser's also rejects whatever needs more than 32 bits."""

    def one(power: np.float64) -> int:
        while True:
            x, height = np.floor((1 - state.rand()) ** (-1 / power)), state.rand()
            ratio, top = (1 + 1 / x) ** power, 2**power
            if x < 2.0**63 and height * x * (ratio - 1) / (top - 1) <= ratio / top:
                return int(x)

    powers = np.asarray(a, float) - 1
    if not (powers > 0).all() or (powers >= 1).all():
        return real(state, a, size)
    powers = powers if size is None else np.broadcast_to(powers, size)
    return np.array([*map(one, powers.flat)], np.int64).reshape(powers.shape)[()]


_DRAWS: dict[str, Any] = {
    "geometric": _geometric,
    "zipf": _zipf,
    "poisson": lambda _, state, *a, **k: np.random.Generator(state._bit_generator).poisson(*a, **k),
    **dict.fromkeys(("logseries", "negative_binomial"), lambda real, *a, **k: real(*a, **k)),
}
