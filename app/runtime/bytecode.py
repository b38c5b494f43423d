"""Imports the archives' modules straight from memory, for the figures' worker.

Pyodide's file system is JavaScript, and looking for a module there takes a dozen slow calls.
A code cell imports in the usual way.
"""

import marshal
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourcelessFileLoader
from importlib.util import spec_from_file_location
from types import CodeType
from typing import Any

_HEADER_BYTES = 16


class UnpackedModules:
    """`read(path)` gives a file that was unpacked into `folder`, as JavaScript's bytes, or None."""

    def __init__(self, folder: str, read: Callable[[str], Any]) -> None:
        self._folder, self._read = folder, read

    def install(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        stem = f"{self._folder}/{name.replace('.', '/')}"
        for file in (f"{stem}.pyc", f"{stem}/__init__.pyc"):
            if (content := self._read(file)) is not None:
                return spec_from_file_location(name, file, loader=_Loader(name, file, content))
        return None


class _Loader(SourcelessFileLoader):
    def __init__(self, name: str, path: str, content: Any) -> None:
        super().__init__(name, path)
        self._content = content

    def get_code(self, fullname: str) -> CodeType:
        code: CodeType = marshal.loads(self._content.to_memoryview()[_HEADER_BYTES:])
        return code
