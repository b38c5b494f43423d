"""Cells that share a workspace, and always find it as the cells above them leave it.

There is a checkpoint after each cell. It copies no object: it remembers what each name stood for,
and takes an object's fingerprint when later code first mentions it. A run starts from the last
checkpoint whose objects and files are unchanged, and the page runs the cells from there on.
"""

import os
import re
from collections.abc import Iterable
from typing import Any

from boundarylab.cell import settings
from boundarylab.cell.fingerprints import Fingerprint, fingerprint
from boundarylab.cell.runner import Runner
from boundarylab.cell.workspace import Workspace

_REACH_ANY_NAME = {"globals", "locals", "vars", "eval", "exec", "__main__", "__globals__"}
_SEEDING = re.compile(r"(seed\w*|set_?state)\s*\(")


class Checkpoint:
    def __init__(self, workspace: Workspace, key: str) -> None:
        self.key = key  # of the cell that led to it
        self.state, self.files = workspace.state(), _files_in(workspace.folder)
        is_seeded = any(map(_SEEDING.search, workspace.sources.values()))
        self.libraries = settings.current(is_seeded=is_seeded) if key else {}
        self.held = set(map(id, [*workspace.variables.values(), *workspace.modules.values()]))
        self.watched: dict[int, tuple[object, int | None]] = {}  # by id, with its checksum


class Session:
    def __init__(self, runner: Runner, folder: str) -> None:
        """The folder is empty, and is emptied again whenever the session starts from its top."""
        self.workspace = Workspace(folder)
        self._runner = runner
        self._checkpoints = [Checkpoint(self.workspace, "")]

    def resume(self, keys: Iterable[str]) -> int:
        """Go back to where these cells have run, or the first few of them. Gives their number."""
        pairs = zip(self._checkpoints[1:], keys, strict=False)
        alike = [checkpoint.key == key for checkpoint, key in pairs]
        del self._checkpoints[[*alike, False].index(False) + 1 :]
        files, taken = _files_in(self.workspace.folder), dict[int, Fingerprint]()
        while not self._is_intact(last := self._checkpoints[-1], files, taken):
            self._checkpoints.pop()

        self.workspace.restore(last.state)
        settings.restore(last.libraries)
        for path in sorted(files.keys() - last.files.keys(), reverse=True):
            (os.unlink if files[path] else os.rmdir)(path)
        return len(self._checkpoints) - 1

    def run(
        self,
        key: str,
        name: str,
        code: str,
        check: str = "",
        hide_wanted: bool = False,
        may_fail: bool = False,
    ) -> bool:
        """Run the next cell. Gives whether the one after it can follow."""
        before = len(self._checkpoints)

        def keep(reached_its_end: bool) -> None:
            if reached_its_end or may_fail:
                self._checkpoints.append(Checkpoint(self.workspace, key))
                self.watch(check)

        self.watch(code)
        figures = set(self._runner.figures)
        self._runner.run(code, check, hide_wanted, self.workspace, name, keep)
        if self._runner.figures.keys() - figures:  # which will call this code again
            self.watch(code)
        return len(self._checkpoints) > before

    def watch(self, code: str) -> None:
        """Call it before code runs in the workspace, so that what it changes is found out."""
        variables, taken = self.workspace.variables, dict[int, Fingerprint]()
        names, seen = set(re.findall(r"\w+", code)), set[str]()
        waiting: list[object] = [*self.workspace.modules.values()] if code else []
        while waiting or names - seen:
            if names & _REACH_ANY_NAME:
                names |= variables.keys() - {"__builtins__"}
            waiting += [variables[name] for name in names - seen if name in variables]
            seen |= names
            while waiting:
                checksum, used = self._fingerprint(value := waiting.pop(), taken)
                # What cannot be read may hold a function that changes anything.
                names |= _REACH_ANY_NAME if checksum is None else used
                for checkpoint in self._checkpoints:
                    if id(value) in checkpoint.held:
                        checkpoint.watched.setdefault(id(value), (value, checksum))

    def _is_intact(
        self, checkpoint: Checkpoint, files: dict[str, Any], taken: dict[int, Fingerprint]
    ) -> bool:
        return checkpoint.files.items() <= files.items() and all(
            checksum is not None and checksum == self._fingerprint(value, taken).checksum
            for value, checksum in checkpoint.watched.values()
        )

    def _fingerprint(self, value: object, taken: dict[int, Fingerprint]) -> Fingerprint:
        if id(value) not in taken:
            taken[id(value)] = fingerprint(value, self.workspace.modules)
        return taken[id(value)]


def _files_in(folder: str) -> dict[str, tuple[int, int] | None]:
    """Each file's time and size, and None for each folder."""
    found: dict[str, tuple[int, int] | None] = {}
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            found |= {entry.path: None, **_files_in(entry.path)}
        else:
            status = entry.stat(follow_symlinks=False)
            found[entry.path] = status.st_mtime_ns, status.st_size
    return found
