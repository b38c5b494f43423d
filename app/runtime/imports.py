"""How the bundle keeps its start short: imports that wait until needed, or come from memory."""

import json
import marshal
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourcelessFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import Any

_HEADER_BYTES = 16


def install_finders(
    folder: str,
    read: Callable[[str], Any],
    unpack: Callable[[str, str], bool],
    why: Callable[[str], str],
) -> None:
    """The three classes below describe the arguments."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), UnpackedModules(folder, read))
    sys.meta_path += [SpareModules(f"{folder}/spare-modules.json", unpack), AbsentPackages(why)]


class Imports:
    """A module's pending imports, as attributes. See toolchain/python/lazy_imports.py."""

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


class UnpackedModules:
    """Imports the archives' modules straight from memory.

    Pyodide's file system is JavaScript, and looking for a module there takes a dozen slow calls.
    `read(path)` gives a file that was unpacked into `folder`, as JavaScript's bytes, or None.
    """

    def __init__(self, folder: str, read: Callable[[str], Any]) -> None:
        self._folder, self._read = folder, read

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if path is None and os.access(f"{name}.py", os.F_OK):  # a learner's own comes first
            return None
        stem = f"{self._folder}/{name.replace('.', '/')}"
        for file in (f"{stem}.pyc", f"{stem}/__init__.pyc"):
            if (content := self._read(file)) is not None:
                return spec_from_file_location(name, file, loader=_Loader(name, file, content))
        return None


class AbsentPackages:
    """Says why a package that the site may have is not here. `why(name)` is "" for any other."""

    def __init__(self, why: Callable[[str], str]) -> None:
        self._why = why

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        # A library that only asks, with `importlib.util.find_spec`, must be told None.
        is_import = sys._getframe(2).f_code.co_name == "_find_and_load_unlocked"
        if is_import and (reason := self._why(name)):
            raise ModuleNotFoundError(reason, name=name)


class _Loader(SourcelessFileLoader):
    def __init__(self, name: str, path: str, content: Any) -> None:
        super().__init__(name, path)
        self._content = content

    def get_code(self, fullname: str) -> CodeType:
        code: CodeType = marshal.loads(self._content.to_memoryview()[_HEADER_BYTES:])
        return code
