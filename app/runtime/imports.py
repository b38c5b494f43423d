"""How the bundle keeps its start short: names and modules that load when they are first used."""

import json
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any


class Imports:
    """A module's pending imports, as attributes. See `boundarylab.site.python.lazy_imports`."""

    def __init__(
        self, namespace: dict[str, Any], sources: dict[str, tuple[str, str | None]]
    ) -> None:
        self.__namespace, self.__sources = namespace, sources
        namespace["__getattr__"] = self.__getattr__

    def __getattr__(self, name: str) -> Any:
        importer = self.__namespace["__name__"]
        if name not in self.__sources:
            raise AttributeError(f"module {importer!r} has no attribute {name!r}")
        module, attribute = self.__sources[name]
        if attribute is None:
            value = import_module(module)
        elif module == importer:
            value = import_module(f"{module}.{attribute}")
        else:
            value = getattr(__import__(module, fromlist=[attribute]), attribute)
        self.__dict__[name] = self.__namespace[name] = value
        return value


class SpareModules:
    """Finds the modules that the build did not see in use, in archives that are fetched on demand.

    A table that is fetched on demand is listed as a module too, and looking for it unpacks it.
    `unpack(archive, path)` puts one file in place, and says whether it could.
    """

    def __init__(self, index: str, unpack: Callable[[str, str], bool]) -> None:
        self._listing, self._unpack = Path(index).read_text(encoding="utf-8"), unpack
        self._index: dict[str, tuple[str, str]] = {}

    def install(self) -> None:
        sys.meta_path.append(self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if f'"{name}"' not in self._listing:  # libraries try optional imports as they start
            return None
        self._index = self._index or json.loads(self._listing)
        if name not in self._index:
            return None
        try:
            if not self._unpack(*self._index[name]):
                return None
        except Exception:  # JavaScript's error, for a request that failed
            return None
        sys.path_importer_cache.clear()  # it remembers what each folder held
        return PathFinder.find_spec(name, path)
