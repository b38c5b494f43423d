"""The edits that the build makes to other projects' code."""

import json
from pathlib import Path

import pytest

from boundarylab.site import bokeh_script
from boundarylab.toolchain.assets import node_job
from boundarylab.toolchain.python import bundle, patches
from boundarylab.toolchain.python.lazy_imports import PACKAGES, with_lazy_imports
from boundarylab.toolchain.python.patches import Cut, Replace, with_patches
from boundarylab.toolchain.tools import BuildError

UPGRADING = Path(__file__).resolve().parents[3] / "docs" / "upgrading.md"
# What a learner could notice of the modules that a patch edits, or that Pyodide sets up at boot.
PROBE = """
import json, sys, time
early_sleep = [time.sleep(0.001), time.sleep.__doc__]
loaded = "asyncio" in sys.modules
import asyncio, html, shutil, time, traceback, zipfile

async def answer():
    return 42

def outcome(code):
    try:
        return repr(eval(code))
    except Exception as error:
        return repr(error)

seen = {code: outcome(code) for code in (
    "type(asyncio.get_event_loop())", "asyncio.get_running_loop().is_running()",
    "type(asyncio.ensure_future(answer()))", "asyncio.run(answer())", "time.sleep(0.001)",
    "shutil.get_archive_formats()", "shutil.get_unpack_formats()", "html.entities.html5['amp;']",
    "traceback.format_exception(ValueError('why'))",
)}
for name in ("asyncio", "html", "shutil", "time", "traceback", "zipfile"):
    seen[name] = [dir(sys.modules[name]), sys.modules[name].__doc__]
print(json.dumps([loaded, seen | {"early sleep": early_sleep}]))
"""


def probed(library, path):
    path.write_bytes(bundle.zipped(library, 0))
    script = path.with_suffix(".py")
    script.write_text(PROBE)
    job = {"library": path, "script": script, "mounts": {}, "arguments": []}
    return json.loads(node_job("run-python.js", "The probe failed.", **job))


@pytest.mark.thorough
def test_the_standard_library_behaves_as_in_stock_pyodide(tmp_path):
    library = bundle.standard_library()
    edited = with_patches(library)
    loaded_in_stock, stock = probed(library, tmp_path / "stock.zip")
    loaded_in_ours, ours = probed(library | edited, tmp_path / "ours.zip")
    assert ours == stock
    assert "WebLoop" in ours["type(asyncio.get_event_loop())"]
    assert (loaded_in_stock, loaded_in_ours) == (True, False)
    # A patch to any other of Python's own modules must be added to the probe.
    assert [name for name in edited if "pyodide/" not in name] == ["asyncio/__init__.py"]


def test_edits_take_plain_text_and_follow_one_another(monkeypatch):
    edits = [Replace("p/a.py", "f(.*)", r"g(\1)"), Cut("p/a.py", "two", "four")]
    monkeypatch.setattr(patches, "PATCHES", {"example": edits})
    files = {"p/a.py": b"f(.*) two three four", "p/b.py": b"two"}
    assert with_patches(files) == {"p/a.py": rb"g(\1) four"}
    assert with_patches({"another/a.py": b"two"}) == {}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Replace("p/a.py", "three", ""), "'three' 0 times"),
        (Replace("p/a.py", "o", ""), "'o' 2 times"),
        (Cut("p/a.py", "one", "three"), "'three' 0 times"),
        (Cut("p/a.py", "two", "one"), "'one' no longer follows 'two'"),
        (Cut("p/moved.py", "one", "two"), "the file is gone"),
    ],
)
def test_an_edit_that_no_longer_applies_stops_the_build(monkeypatch, edit, cause):
    monkeypatch.setattr(patches, "PATCHES", {"example": [edit]})
    with pytest.raises(BuildError, match=f"{edit.file} has changed.*{cause}"):
        with_patches({"p/a.py": b"one two"})


def test_a_module_that_bokehjs_no_longer_has_stops_the_build(monkeypatch):
    monkeypatch.setattr(bokeh_script, "MODELS", ["models/renamed"])
    with pytest.raises(BuildError, match="no module models/renamed"):
        bokeh_script.private_bokeh()


def test_the_manual_gives_every_patch_its_gain():
    rows = [line for line in UPGRADING.read_text("utf-8").splitlines() if line.startswith("|")]
    first_cells = " ".join(row.split("|")[1] for row in rows)
    for name in (*patches.PATCHES, *PACKAGES):
        assert f"`{name}`" in first_cells


def test_lazy_imports_wait_for_use_and_respect_scopes():
    source = """
from no_such_module import never
from math import pi, tau
import json as codec

def area(pi=pi): return pi
def turn(): return [tau for _ in "a"][0]
class Shape:
    def never(self): return codec.dumps(1)
"""
    module = {"__name__": "example"}
    exec(with_lazy_imports(source, ""), module)
    assert (module["area"](3), module["area"]() * 2, module["Shape"]().never()) == (
        3,
        module["turn"](),
        "1",
    )
    with pytest.raises(ModuleNotFoundError):
        module["__getattr__"]("never")
