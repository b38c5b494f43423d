"""What each patch to another project's code gains: the bundle with all, against all but that one.

Bundles that are compared start at the same moment on one core. They then take turns every few
milliseconds, so that a slow moment of the machine affects all alike. This needs Linux.
"""

import gzip
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.measures import figure_row
from boundarylab.site import bokeh_script
from boundarylab.toolchain import downloads
from boundarylab.toolchain.python import bundle, lazy_imports, patches
from boundarylab.toolchain.tools import cached, write_files

ROUNDS = 5
# 2% of a start of 3 s, of an input of 20 ms, and of a download of 8.2 MB.
WORTHWHILE = {"start": 60, "input": 0.4, "kB": 164}
# The patches that only work where a package's imports are lazy, and so must go when that does.
NEED_LAZINESS = {"bokeh": (), "panel": ("jinja",)}
# Stock Panel imports this as it loads, and Node has none.
BROWSER_NAMES = "--import=data:text/javascript,globalThis.XMLHttpRequest=class{}"


def run():
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, NODE_OPTIONS=BROWSER_NAMES))
        rewrite = cache(lazy_imports.with_lazy_imports)
        stack.enter_context(patch.object(lazy_imports, "with_lazy_imports", rewrite))
        whole = _built(Path(scratch, "all"))
        trials = {f"`{name}`": _built(Path(scratch, name), [name]) for name in patches.PATCHES}
        for package in lazy_imports.PACKAGES:
            folder = Path(scratch, f"eager-{package}")
            trials[f"Lazy `{package}`"] = _built(folder, NEED_LAZINESS[package], eager=package)
        yield from _python_rows(whole, trials)
    yield _script_row()


def _built(folder, without=(), eager=None):
    """The folder, with the archives that a page downloads until it is live."""

    def cached_apart(name, key, doing, make):
        if name == "bytecode" and (without or eager):
            name = f"bytecode-{folder.name}"
        return cached(name, key, doing, make)

    kept = {name: edits for name, edits in patches.PATCHES.items() if name not in without}
    with (
        patch.object(patches, "PATCHES", kept),
        patch.object(lazy_imports, "PACKAGES", set(lazy_imports.PACKAGES) - {eager}),
        patch.object(bundle, "cached", cached_apart),
    ):
        files = {name: data for name, data in bundle.archives().items() if name.endswith(".bin")}
    write_files(folder, files | {"empty.zip": bundle.zipped({})})
    return folder


def _python_rows(whole, trials):
    usual, gains = defaultdict(list), defaultdict(list)
    for _ in range(ROUNDS):
        with_all, *without = _side_by_side([whole, *trials.values()])
        for measure, ms in with_all.items():
            usual[measure].append(ms)
            for name, times in zip(trials, without, strict=True):
                gains[name, measure].append(times[measure] - ms)
    yield figure_row("With all: Python's start, CPU", usual["start"], " ms")
    yield figure_row("With all: Python's answer to an input, CPU", usual["input"], " ms")
    for name, folder in trials.items():
        kilobytes = (_size(folder) - _size(whole)) / 1000
        yield _gain_row(name, kB=[kilobytes], **{each: gains[name, each] for each in usual})


def _side_by_side(folders):
    core = str(max(os.sched_getaffinity(0)))
    command = ["taskset", "-c", core, "node", Path(__file__).with_suffix(".mjs")]
    command.append(downloads.node_modules())
    running = [
        subprocess.Popen([*command, at / "empty.zip", *at.glob("*.bin")], stdout=subprocess.PIPE)
        for at in folders
    ]
    printed = [process.communicate()[0] for process in running]
    if any(process.returncode for process in running):
        raise RuntimeError("Pyodide failed. Its message is above.")
    return [json.loads(each) for each in printed]


def _size(folder):
    return sum(path.stat().st_size for path in folder.glob("*.bin"))


def _script_row():
    def size():
        return len(gzip.compress(bokeh_script.private_bokeh())) / 1000

    with patch.object(bokeh_script, "_reachable", lambda _, modules, __: set(modules)):
        whole = size()
    return _gain_row("BokehJS, cut down", kB=[whole - size()])


def _gain_row(name, **gains):
    words = [f"{gains['kB'][0]:z,.0f} kB"]
    if start := gains.get("start"):
        words.append(f"start {median(start):z.0f} ms ({min(start):z.0f} to {max(start):z.0f})")
        words.append(f"input {median(gains['input']):z.1f} ms")
    met = any(median(values) >= WORTHWHILE[measure] for measure, values in gains.items())
    return name, ", ".join(words), "≥ 2% of one", met
