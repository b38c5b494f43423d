"""A cell's Python in a child process, for the steps of the build that run a teacher's code.

The build's Python would not do. It may have other packages, and give other numbers than the page.
"""

import json
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from boundarylab.toolchain import downloads
from boundarylab.toolchain.assets import SCRIPTS
from boundarylab.toolchain.python import bundle, packages
from boundarylab.toolchain.tools import BuildError, digest, program, write_files

_SOURCES = (
    *("build/cell-python.js", "build/linker.js", "build/needs-on-disk.js", "cell/limits.js"),
    *("worker/folders.js", "worker/library.js", "worker/needs.js"),
)


def cell_python_key() -> str:
    """It changes whenever that Python does."""
    folders = (path.parent.name for path in packages.archives().values())
    return digest([SCRIPTS / name for name in _SOURCES], *bundle.archives().values(), *folders)


class CellPython:
    """It starts when it is first asked, and again after a question that it did not survive."""

    def __init__(self, script: str) -> None:
        """The script defines `answer(folder, *question)`, which gives text."""
        self._script, self._running = script, ExitStack()
        self._child: subprocess.Popen[str] | None = None

    def ask(
        self,
        key: str,
        *question: str,
        codes: Sequence[str],
        files: Mapping[str, Path],
        seconds: int,
    ) -> tuple[str, str]:
        """Gives "done" and the answer, or else "late" or "crashed" and the error's words.

        The folder is named by `key` and has `files`. Python has what `codes` need in a browser.
        """
        child = self._child = self._child or self._start()
        assert child.stdout
        _send(child, key=key, question=question, codes=codes, files=files, seconds=seconds)
        if not (line := child.stdout.readline()):
            self.close()
            raise BuildError("Node ended before it had run a lesson's code.")
        outcome, text = json.loads(line)
        if outcome != "done":
            self.close()
        return outcome, text

    def close(self) -> None:
        self._child = None
        with suppress(BrokenPipeError):
            self._running.close()

    def _start(self) -> "subprocess.Popen[str]":
        scratch = Path(self._running.enter_context(tempfile.TemporaryDirectory()))
        # The empty one stands in for Pyodide's own standard library.
        write_files(scratch, bundle.archives() | {"empty.zip": bundle.zipped({})})
        archives = {path.name: path for path in scratch.iterdir()} | packages.archives()
        command, pipe = (program("node"), SCRIPTS / "build" / "cell-python.js"), subprocess.PIPE
        child = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8")
        self._running.enter_context(child)  # which closes its input, and so ends it
        _send(child, archives=archives, modules=downloads.node_modules(), script=self._script)
        return child


def _send(child: "subprocess.Popen[str]", **message: object) -> None:
    with suppress(BrokenPipeError):
        print(json.dumps(message, default=str), file=child.stdin, flush=True)
