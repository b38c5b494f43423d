"""What a learner gets by importing `numpy` or `boundarylab`. Libraries get the real modules."""

import inspect
import operator
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from boundarylab.cell.integers import WideCall, widened
from boundarylab.cell.methods import extend_types

_TYPES = {
    **dict.fromkeys(("int_", "intp", "long"), np.int64),
    **dict.fromkeys(("uint", "uintp", "ulong"), np.uint64),
    "int32": np.intc,
    "uint32": np.uintc,
}
# Besides functions, these make integers when they are called, or indexed.
_MAKERS = {"dtype", "iinfo", "matrix", "poly1d", "vectorize"}
_INDEXED = {"c_", "mgrid", "ogrid", "r_"}


def stand_in(module: ModuleType) -> ModuleType:
    extend_types()
    package = getattr(module, "__name__", "").partition(".")[0]
    return _module(module) if package in ("numpy", "boundarylab") else module


@cache
def _module(module: ModuleType) -> ModuleType:
    """Each name is looked up when it is used, since both packages load their parts late."""
    made: dict[str, tuple[Any, Any]] = {}

    class Module(ModuleType):
        def __getattribute__(self, name: str) -> Any:
            real = getattr(module, name)
            if name not in made or made[name][0] is not real:
                made[name] = real, _member(name, real)
            return made[name][1]

        def __setattr__(self, name: str, value: Any) -> None:
            setattr(module, name, value._function if type(value) is _Function else value)

    return Module(module.__name__)


def _member(name: str, real: Any) -> Any:
    extend_types()
    if isinstance(real, ModuleType):
        return stand_in(real)
    if name in _INDEXED:
        return _Indexed(real)
    if isinstance(real, np.ufunc):
        return _Function(real) if any(loop[-1] in "lq" for loop in real.types) else real
    if name in _MAKERS or (inspect.isroutine(real) and not name.startswith("_")):
        return _Function(real)
    return _TYPES.get(name, real)


class _Function(WideCall):
    """Passes for the real one: in `help`, `isinstance`, a dictionary or a pickle."""

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._function, name)
        is_method = isinstance(getattr(member, "__self__", None), np.ufunc)
        return vars(self).setdefault(name, _Function(member)) if is_method else member

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._function)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, self._function)

    def __mro_entries__(self, _: object) -> tuple[Any]:
        return (self._function,)

    def __eq__(self, other: object) -> bool:
        return other is self or self._function == other

    def __hash__(self) -> int:
        return hash(self._function)

    def __repr__(self) -> str:
        return repr(self._function)

    def __reduce_ex__(self, _: object) -> tuple[Any, ...]:
        return operator.getitem, ([self._function], 0)


# Python's errors name the type, as in "'function' object is not subscriptable".
_Function.__name__ = "function"


class _Indexed(_Function):
    def __getitem__(self, key: Any) -> Any:
        return widened(self._function[key])
