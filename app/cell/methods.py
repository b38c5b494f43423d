"""Gives the methods and operators of NumPy's types 64 bits, when a learner's code uses them.

No stand-in for the module can reach `x.astype(int)` or `2 * (x > 0)`. So the types themselves are
changed, to ask who is calling. A library is answered by NumPy's own code.
"""

import ctypes
import sys
from collections.abc import Callable, Iterator
from functools import update_wrapper
from opcode import opmap
from types import FrameType, MethodType
from typing import Any

import numpy as np
from numpy._core import arrayprint

from boundarylab.cell.frames import extend_pandas
from boundarylab.cell.integers import WideCall, narrowed, operands, wide_type, widened
from boundarylab.cell.ownership import is_learners

Operator = Callable[[Any, Any], Any]

_METHODS = (
    "argmax", "argmin", "argpartition", "argsort", "astype", "cumprod", "cumsum", "dot", "nonzero",
    "prod", "searchsorted", "sum", "trace", "view",
)  # fmt: skip
# What hands over labels, counts or rows' numbers, in each module of `boundarylab.core`.
_HANDING_OVER = {
    "estimator": {"Classifier": ["fit"], "Wrapper": ["predict"]},
    "models.svm.svc": {"SVC": ["n_support_", "support_"]},
    "models.tree": {"DecisionTreeClassifier": ["apply"]},
    "selection.splitters": {"KFold": ["split"], "LeaveOneOut": ["split"]},
    "table.table": {"Table": ["lines", "select", "xy"]},
}
_GROWING = ("add", "sub", "mul", "pow", "lshift", "matmul")
_OPERATORS = (*_GROWING, "floordiv", "mod", "rshift", "and", "or", "xor")
_NARROW = "?bBhHiIlL"  # booleans, and integers of up to 32 bits
_CALLS = {code for name, code in opmap.items() if name.startswith("CALL")}
_BY_NAME = {"getattr", "attrgetter", "methodcaller"}
_PANDAS_COMPARES = "comp_method_OBJECT_ARRAY"
_FLAGS_PLACE, _IMMUTABLE = 21, 1 << 8  # `tp_flags` in a PyTypeObject, and one of its bits


def extend_types() -> None:
    """Change the types of the modules that have loaded since the last call."""
    for name in [name for name in _waiting if name in sys.modules]:
        _waiting.pop(name)(sys.modules[name])


def _extend_arrays(_: object) -> None:
    kind: type
    for kind in (np.ndarray, np.matrix, np.generic):
        _replace(kind, [name for name in _METHODS if name in vars(kind)], _Method)
    for kind in (np.ndarray, np.bool, np.intp):
        names = [f"__{side}{name}__" for name in _OPERATORS for side in ("", "r")]
        _replace(kind, [name for name in names if hasattr(kind, name)], _operator)
    _replace(np.ndarray, [f"__i{name}__" for name in _GROWING], _in_place)
    for dtype in (np.dtype(np.int64), np.dtype(np.intc)):
        _replace(type(dtype), ["__eq__", "__ne__"], _comparison)
    _replace(np.intp, ["__repr__"], _scalar_repr)
    # So that `repr` leaves out `dtype=int64`, as on a laptop.
    arrayprint._typelessdata.append(np.int64)  # type: ignore[attr-defined]


def _extend_random(random: Any) -> None:
    for kind in (random.Generator, random.RandomState):
        names = [name for name in vars(kind) if name[0] != "_" and callable(getattr(kind, name))]
        _replace(kind, names, _Method)


def _extend_own(module: Any) -> None:
    for kind, names in _HANDING_OVER[module.__name__.removeprefix("boundarylab.core.")].items():
        _replace(getattr(module, kind), names, _handing_over)


_waiting: dict[str, Callable[[Any], None]] = {
    "numpy": _extend_arrays,
    "numpy.ma": lambda module: _replace(module.MaskedArray, list(_METHODS), _Method),
    "numpy.random": _extend_random,
    "pandas": extend_pandas,
    **{f"boundarylab.core.{name}": _extend_own for name in _HANDING_OVER},
}


def _replace(kind: type, names: list[str], change: Callable[[Any], Any]) -> None:
    """Python refuses to change a type that is written in C, unless one flag is cleared."""
    flags = ctypes.c_ulong.from_address(id(kind) + _FLAGS_PLACE * ctypes.sizeof(ctypes.c_void_p))
    if flags.value != kind.__flags__:
        raise RuntimeError("This Python lays out its types in another way.")
    locked = flags.value & _IMMUTABLE
    flags.value ^= locked
    for name in names:
        setattr(kind, name, change(getattr(kind, name)))
    flags.value |= locked


def _is_written_by_learner(frame: FrameType) -> bool:
    """A compiled library has no frames, so what it does seems part of the learner's call to it.

    Calls therefore do not count, unless they may be such as `getattr(x, "sum")`.
    """
    return is_learners(frame) and (
        frame.f_code.co_code[frame.f_lasti] not in _CALLS or _looks_up_by_name(frame)
    )


def _looks_up_by_name(frame: FrameType) -> bool:
    held = (type(value).__name__ for value in (*frame.f_locals.values(), *frame.f_globals.values()))
    return not (_BY_NAME.isdisjoint(frame.f_code.co_names) and _BY_NAME.isdisjoint(held))


class _Method:
    def __init__(self, real: Any) -> None:
        self._real, self._wide = real, WideCall(real)

    def __get__(self, owner: object, kind: type | None = None) -> Any:
        if not _is_written_by_learner(sys._getframe(1)):
            return self._real.__get__(owner, kind)
        return self._wide if owner is None else MethodType(self._wide, owner)


def _handing_over(real: Any) -> Any:
    if isinstance(real, property):
        return property(_handing_over(real.fget))

    def call(*given: Any, **named: Any) -> Any:
        result = real(*given, **named)
        if not is_learners(sys._getframe(1)):
            return result
        return map(widened, result) if isinstance(result, Iterator) else widened(result)

    return update_wrapper(call, real)


def _operator(real: Operator) -> Operator:
    def operate(self: Any, other: Any) -> Any:
        if self.dtype.char in _NARROW:
            caller = sys._getframe(1)
            # `sum` and `math.prod` work on scalars, whose size is nothing to a compiled library.
            if _is_written_by_learner(caller) if self.ndim else is_learners(caller):
                return _operate_wide(real, self, other)
        try:
            return real(self, other)
        except OverflowError:  # in a library, as when Matplotlib adds a bar of three billion to 0
            if self.dtype.char != "l":
                raise
        return _operate_wide(real, self, other)

    return update_wrapper(operate, real)


def _operate_wide(real: Operator, first: Any, second: Any) -> Any:
    if isinstance(first, np.generic) and not isinstance(second, (int, np.generic, np.ndarray)):
        return real(first, second)  # It may be repeating a list.
    wide, second = operands((first, second))
    return real(wide, second) if type(wide) is type(first) else getattr(wide, real.__name__)(second)


def _in_place(real: Operator) -> Operator:
    """A library's array of 32 bits cannot widen where it is, but need not wrap in silence."""

    def operate(self: Any, other: Any) -> Any:
        if self.dtype.char != "l" or not _is_written_by_learner(sys._getframe(1)):
            return real(self, other)
        self[...] = narrowed(real(self.astype(np.int64), other))
        return self

    return update_wrapper(operate, real)


def _comparison(real: Operator) -> Operator:
    """For `x.dtype == int`, and for `frame.dtypes == int`, which pandas compares one by one."""

    def compare(self: Any, other: Any) -> Any:
        caller = sys._getframe(1)
        is_wide = _is_written_by_learner(caller) or caller.f_code.co_name == _PANDAS_COMPARES
        return real(self, wide_type(other) if is_wide else other)

    return compare


def _scalar_repr(real: Callable[[Any], str]) -> Callable[[Any], str]:
    return lambda self: repr(np.int64(self)) if is_learners(sys._getframe(1)) else real(self)
