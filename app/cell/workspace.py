"""What a learner's code lives in, for one run or for many."""

import io
import linecache
import os
import sys
import warnings
from collections.abc import Callable
from types import ModuleType
from typing import Any

from boundarylab.cell import ownership
from boundarylab.cell.interpreter import Result, lend_interpreter
from boundarylab.cell.output import Output

State = list[dict[str, Any]]


class Workspace:
    """Variables, a folder, the modules imported from it, and the code that has run.

    Several can take turns in one Python. Functions that one holds are called through `lend`.
    """

    def __init__(self, folder: str = "") -> None:
        self.folder = folder or os.getcwd()  # noqa: PTH109 (pathlib is slow to load)
        self.main = ModuleType("__main__")
        self.variables = vars(self.main)
        self.modules: dict[str, ModuleType] = {}
        self.sources: dict[str, str] = {}  # by file name, as in `<cell 2>`
        self.style: dict[str, Any] = {}  # Matplotlib's
        # As its code left them: the current folder, the limit on recursion and the warning filters.
        self.settings: dict[str, Any] = {"folder": self.folder}

    def state(self) -> State:
        """What each name stands for now. No object is copied."""
        return [dict(part) for part in self._parts()]

    def restore(self, state: State) -> None:
        """Functions hold on to the dict of variables, so it is the contents that are replaced."""
        for part, kept in zip(self._parts(), state, strict=True):
            part.clear()
            part.update(kept)

    def lend(self, work: Callable[[], Result], output: Output) -> Result:
        """Do some work in here, with what it prints and draws going to `output`."""
        left = self.settings

        def as_it_was_left() -> Result:
            if "filters" in left:
                sys.setrecursionlimit(left["depth"])
                warnings.resetwarnings()
                vars(warnings)["filters"] += left["filters"]
            try:
                return work()
            finally:
                left.update(depth=sys.getrecursionlimit(), filters=[*warnings.filters])

        for name, code in self.sources.items():
            linecache.cache[name] = (len(code), None, io.StringIO(f"{code}\n").readlines(), name)
        outside, known = os.getcwd(), set(sys.modules)  # noqa: PTH109
        os.chdir(left["folder"] if os.path.isdir(left["folder"]) else self.folder)  # noqa: PTH112
        ownership.folder = self.folder
        sys.modules.update(self.modules)
        try:
            return lend_interpreter(as_it_was_left, self.main, output, self.style)
        finally:
            left["folder"] = os.getcwd()  # noqa: PTH109
            self._take_back_modules(sys.modules.keys() - (known - self.modules.keys()))
            os.chdir(outside)

    def close(self) -> None:
        """This also closes, and so completes, a file that was left open."""
        self.variables.clear()
        self.modules.clear()

    def _parts(self) -> State:
        return [self.variables, self.modules, self.sources, self.style, self.settings]

    def _take_back_modules(self, imported: set[str]) -> None:
        """Another workspace may have other files of the same names."""
        own = {
            n for n in imported if ownership.is_attached(getattr(sys.modules[n], "__dict__", {}))
        }
        folders = {name.rsplit(".", up)[0] for name in own for up in range(1, name.count(".") + 1)}
        self.modules = {name: sys.modules.pop(name) for name in own | (folders & imported)}
        for path in list(sys.path_importer_cache):  # It remembers what each folder held.
            if path.startswith(self.folder) or not path.startswith("/"):
                del sys.path_importer_cache[path]
