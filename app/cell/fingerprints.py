"""Tells whether an object has been changed in place, by a checksum of all that it holds."""

import io
import pickle
import sys
import zlib
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple

_PYTHONS_OWN = {"__builtins__", "__dict__", "__loader__", "__slotnames__", "__spec__", "_abc_impl"}
_PYTHONS_OWN |= {"__weakref__", "__warningregistry__", "__annotate_func__"}


class Fingerprint(NamedTuple):
    checksum: int | None  # None if there is no telling, as with a generator or an open file
    names: set[str]  # that the learner's functions in it use


def fingerprint(value: object, own_modules: Mapping[str, ModuleType]) -> Fingerprint:
    reader = _Reader(own_modules)
    reader.waiting.append(value)
    try:
        for each in reader.waiting:
            reader.dump(each)
    except Exception:
        return Fingerprint(None, reader.names)
    return Fingerprint(reader.checksum.value, reader.names)


class _Checksum:
    value = 0

    def write(self, content: Any) -> None:
        self.value = zlib.crc32(content, self.value)


class _Reader(pickle.Pickler):
    """A pickle holds an object's state and not its caches. This one is never read back.

    A learner's own objects wait their turn, since a long chain of them would fill the stack.
    """

    def __init__(self, own_modules: Mapping[str, ModuleType]) -> None:
        checksum = self.checksum = _Checksum()
        super().__init__(checksum, 5, buffer_callback=lambda array: checksum.write(array.raw()))
        self.waiting: list[object] = []
        self.names: set[str] = set()
        self._own = {"__main__", *own_modules}

    def reducer_override(self, value: Any) -> Any:
        contents = NotImplemented if value is int else self._contents(value)
        if contents is NotImplemented:
            return NotImplemented
        self.waiting.append(contents)
        return int, (len(self.waiting),)

    def _contents(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, ModuleType):
            return _members(value) if value.__name__ in self._own else value.__name__
        if issubclass(kind, type):
            is_own = value.__module__ in self._own
            return (value.__bases__, _members(value)) if is_own else value.__qualname__
        if kind is FunctionType:
            return self._function(value)
        if kind.__module__ in self._own:
            parts = value.__reduce_ex__(5)
            return kind, [list(each) if isinstance(each, Iterator) else each for each in parts]
        if kind is property:
            return value.fget, value.fset
        if kind in (staticmethod, classmethod):
            return value.__func__
        if kind is MappingProxyType:
            return dict(value)
        # Matplotlib counts each time that one of its registries is pickled.
        if (issubclass(kind, io.IOBase) and value.closed) or kind.__name__ == "CallbackRegistry":
            return None
        return NotImplemented

    def _function(self, function: FunctionType) -> Any:
        home = function.__globals__.get("__name__")
        if home in self._own:
            codes = [function.__code__]
            for code in codes:
                self.names.update(code.co_names)
                codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        elif getattr(sys.modules.get(function.__module__), function.__name__, None) is function:
            return function.__name__
        enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
        defaults = function.__defaults__, function.__kwdefaults__
        return id(function.__code__), enclosed, defaults, vars(function)


def _members(owner: object) -> dict[str, Any]:
    return {name: value for name, value in vars(owner).items() if name not in _PYTHONS_OWN}
