"""The site's own Python, for the steps of the build that run a teacher's code."""

import json
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from boundarylab.lessons.report import Report
from boundarylab.site.python import bundle, packages
from boundarylab.toolchain.assets import SCRIPTS, node_job
from boundarylab.toolchain.packages import VARIABLE, wheels
from boundarylab.toolchain.tools import digest, write_files

_SOURCES = ("build/cell-python.js", "build/linker.js", "worker/library.js", "worker/needs.js")


class Program(NamedTuple):
    """Some code of a lesson, and where to say that it cannot run."""

    report: Report
    line: int
    codes: Sequence[str]
    files: Mapping[str, Path]  # by the names that the code opens


def cell_python_key() -> str:
    """It changes whenever that Python does."""
    folders = (path.parent.name for path in packages.archives().values())
    return digest([SCRIPTS / name for name in _SOURCES], *bundle.archives().values(), *folders)


@contextmanager
def cell_python() -> Iterator[dict[str, Path]]:
    """The `archives` of a job whose script calls scripts/build/cell-python.js."""
    with tempfile.TemporaryDirectory() as scratch:
        # The empty one stands in for Pyodide's own standard library.
        write_files(Path(scratch), bundle.archives() | {"empty.zip": bundle.zipped({})})
        yield {path.name: path for path in Path(scratch).iterdir()} | packages.archives()


def require_packages(programs: Sequence[Program]) -> bool:
    """Report each that needs a package which this site lacks, and say whether all can run."""
    if not programs or wheels():
        return True
    given = [(program.codes, program.files) for program in programs]
    lists = json.loads(node_job("list-needs.js", "The code could not be read.", programs=given))
    for program, titles in zip(programs, lists, strict=True):
        if titles:
            text = f"This code needs {', '.join(titles)}, which this build lacks."
            advice = f"Connect to the network, or name a source in {VARIABLE}."
            program.report.mistake(program.line, f"{text} {advice}")
    return not any(lists)
