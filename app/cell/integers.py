"""Calls NumPy so that its default integer has a laptop's 64 bits, and not a browser's 32.

A browser has two types of 32 bits, C's `long` and `int`. NumPy uses `long` wherever nobody chose a
type, so here it always stands for 64 bits, and a learner who asks for 32 is given `int`.
"""

import inspect
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, update_wrapper, wraps
from typing import Any

import numpy as np

from boundarylab.cell.draws import uncut

_DEFAULT = {"l": np.int64, "L": np.uint64}  # by a dtype's `char`
_NUMERIC = (np.ndarray, np.generic)
_CHOSEN = {"l": np.intc, "L": np.uintc}

# Most functions only move numbers about, and it is enough to widen what they return.
# These add up small types in the default integer,
_TOTALS = {
    "cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "nancumprod", "nancumsum", "nanprod",
    "nansum", "prod", "sum", "trace",
}  # fmt: skip
# these calculate with so many of their first arguments, as ufuncs do,
_OPERANDS = {
    **dict.fromkeys((
        "around", "diff", "ediff1d", "matrix_power", "multi_dot", "nanpercentile", "nanquantile",
        "percentile", "poly1d", "ptp", "quantile", "round", "unwrap", "vander", "polyder",
        "clip", "full_like", "insert", "pad", "piecewise",
    ), 1),
    **dict.fromkeys((
        "convolve", "correlate", "cross", "dot", "inner", "kron", "matmul", "outer", "polyadd",
        "polymul", "polysub", "polyval", "select", "tensordot", "trapezoid", "vdot", "vecdot",
        "choose",
    ), 2),
    "where": 3,
    "einsum": 64,
}  # fmt: skip
# these make an array of what a function returns,
_MAPS = {"apply_along_axis", "vectorize"}
# and these take a type that is not called `dtype`.
_ABOUT_TYPES = {"can_cast", "dtype", "iinfo", "issubdtype", "promote_types", "result_type", "view"}
_REFUSAL = "from dtype('int64') to dtype('int32') according to the rule 'safe'"


class WideCall:
    """Calls one function, method or ufunc."""

    def __init__(self, function: Any) -> None:
        update_wrapper(self, function, updated=())
        self._function, name = uncut(function), getattr(function, "__name__", "")
        self._name, self._totals, self._operands = name, name in _TOTALS, _OPERANDS.get(name, 0)
        if isinstance(function, np.ufunc):
            self._operands = function.nin
        elif isinstance(ufunc := getattr(function, "__self__", None), np.ufunc):
            self._operands = {"at": 0, "outer": 2}.get(name, 1)
            self._totals = self._operands == 1 and ufunc in (np.add, np.multiply)

    def __call__(self, /, *given: Any, **named: Any) -> Any:
        arguments, count = list(given), self._operands
        if given and not named and all(map(_is_real, given)):  # Most calls, so they are kept quick.
            return widened(self._function(*given))
        if named:
            if "weights" in named:
                named["weights"] = _operand(named["weights"])
            for name in self._signature[0][len(given) : count or 1]:
                if name not in named:
                    break
                arguments.append(named.pop(name))
            given = tuple(arguments)
        if count:
            arguments[:count] = operands(given[:count])
        elif self._name in _ABOUT_TYPES:
            arguments[:2] = map(wide_type, given[:2])
        elif self._name in _MAPS:
            arguments[:1] = map(_returning_wide, given[:1])
            if isinstance(named.get("otypes"), list | tuple):
                named["otypes"] = [*map(wide_type, named["otypes"])]
        asked = self._choose_type(arguments, named)
        result = self._call(arguments, named)
        if self._name in ("randint", "integers") and asked is not None:  # `long` even for `int32`
            is_plain = asked in (int, bool) and np.isscalar(result)
            return asked(result) if is_plain else result.astype(wide_type(asked))
        if self._name == "einsum" and getattr(result, "base", 0) is arguments[-1] is not given[-1]:
            return widened(self._function(*given, **named), given)  # A diagonal is a view.
        return widened(result, unless_within=(*given, *named.values()))

    def _choose_type(self, arguments: list[Any], named: dict[str, Any]) -> Any:
        _, place, default = self._signature
        is_placed = place < len(arguments)
        asked = arguments[place] if is_placed else named.get("dtype", default)
        if asked is None and self._totals and arguments and named.get("out") is None:
            asked = _total_type(arguments[0])
        if asked is not None and is_placed:
            arguments[place] = wide_type(asked)
        elif asked is not None:
            named["dtype"] = wide_type(asked)
        return asked

    @cached_property
    def _signature(self) -> tuple[list[str], int, type | None]:
        """The names that have places, the place of `dtype`, and its default if that is `int`."""
        try:
            parameters = inspect.signature(self._function).parameters
        except (TypeError, ValueError):  # It has none.
            return [], sys.maxsize, None
        names = [name for name, each in parameters.items() if each.kind < each.VAR_POSITIONAL]
        if "dtype" not in names:
            return names, sys.maxsize, None
        return names, names.index("dtype"), int if parameters["dtype"].default is int else None

    def _call(self, arguments: list[Any], named: dict[str, Any]) -> Any:
        """A few functions insist on 32 bits for an index or a count, which comes after the data."""
        try:
            return self._function(*arguments, **named)
        except TypeError as error:
            wide = [
                (key, value)
                for key, value in (*enumerate(arguments), *named.items())
                if isinstance(value, _NUMERIC) and value.dtype == np.int64
            ]
            if not wide or _REFUSAL not in str(error):
                raise
        key, value = wide[-1]
        holder: Any = named if isinstance(key, str) else arguments
        holder[key] = narrowed(value)
        return self._call(arguments, named)


def widened(value: Any, unless_within: Sequence[Any] = ()) -> Any:
    """The value with 64 bits for each default integer. A view of `unless_within` stays a view."""
    if isinstance(value, _NUMERIC):
        wide = _DEFAULT.get(value.dtype.char)
        if wide is None or any(
            isinstance(other, np.ndarray) and np.may_share_memory(value, other)
            for other in unless_within
        ):
            return value
        return value.astype(wide)
    if type(value) in (tuple, list):
        return type(value)(widened(each, unless_within) for each in value)
    if isinstance(value, tuple) and hasattr(value, "_make"):
        return value._make(widened(each, unless_within) for each in value)
    if type(value).__module__.startswith("boundarylab.core"):  # a data set, or a fitted model
        fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
        for name, field in fields.items():
            # Some of NumPy's loops, such as that of `%`, turn a `long` into an `int`.
            if isinstance(field, np.ndarray) and field.dtype == np.int32:
                fields[name] = field.astype(np.int64)
                fields[name].flags.writeable = field.flags.writeable
    return value


def narrowed(value: Any) -> Any:
    narrow = value.astype(np.intp)
    if (narrow != value).any():
        raise OverflowError("a number is too large for this array of int32")
    return narrow


def operands(values: Sequence[Any]) -> list[Any]:
    """What to calculate with. A Python integer takes the type of any other number beside it."""
    values = [*map(_operand, values)]
    for value in values:
        if type(value) not in (int, bool) and getattr(value, "dtype", None) != np.bool:
            return values
    return [*map(_scalar, values)]


def wide_type(asked: Any) -> Any:
    """What a laptop means by a dtype, such as `int`, "i4" or `[("age", int)]`."""
    if isinstance(asked, list):
        return [(f[0], wide_type(f[1]), *f[2:]) if isinstance(f, tuple) else f for f in asked]
    if isinstance(asked, dict) and "formats" in asked:
        return asked | {"formats": [*map(wide_type, asked["formats"])]}
    if isinstance(asked, str | type | np.dtype):
        with suppress(TypeError):  # NumPy will say so itself.
            if (dtype := np.dtype(asked)).char in _DEFAULT:
                has_size = isinstance(asked, str) and asked[-1].isdigit()
                chosen = np.dtype((_CHOSEN if has_size else _DEFAULT)[dtype.char])
                return chosen if dtype.isnative else chosen.newbyteorder()
    return asked


def _is_real(value: Any) -> bool:
    return isinstance(value, float) or (type(value) is np.ndarray and value.dtype.kind == "f")


def _operand(value: Any) -> Any:
    if type(value) in (list, tuple, range):
        try:
            value = np.asarray(value)
        except ValueError:  # matrices of different shapes
            return [*map(_operand, value)]
    return widened(value) if isinstance(value, _NUMERIC) else value


def _scalar(value: Any) -> Any:
    return np.int64(value) if type(value) is int and -(2**63) <= value < 2**63 else value


def _total_type(values: Any) -> type | None:
    if type(values) in (list, tuple, range, int):
        values = np.asarray(values)
    if not isinstance(values, _NUMERIC):
        return None
    return {"b": np.int64, "i": np.int64, "u": np.uint64}.get(values.dtype.kind)


def _returning_wide(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def call(*given: Any, **named: Any) -> Any:
        return _scalar(function(*given, **named))

    return call
