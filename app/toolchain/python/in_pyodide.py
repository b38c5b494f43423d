"""The steps of the build that run inside Pyodide, whose bytecode no other Python can write.

The wheels are at /packages, our package at /source/boundarylab, and results go to /out.
"""

import json
import marshal
import os
import sys
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

STANDARD_LIBRARY = "/lib/python314.zip/"
# The folders of which a code cell has no reason to ask for `help`.
UNDOCUMENTED = ("figure", "playground", "runtime", "widgets")


def write_bytecode(source: bytes, name: str, *, docstrings: bool) -> None:
    code = compile(source, name, "exec", dont_inherit=True, optimize=0 if docstrings else 2)
    target = Path("/out", f"{name}c")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(MAGIC_NUMBER + bytes(12) + marshal.dumps(code))


def compile_own() -> None:
    for path in Path("/source").rglob("*.py"):
        name = path.relative_to("/source")
        write_bytecode(path.read_bytes(), str(name), docstrings=name.parts[1] not in UNDOCUMENTED)


def compile_used() -> None:
    """Use the package, and copy out every other module and data file that this touches."""
    opened: set[str] = set()

    def note_opening(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            opened.add(str(arguments[0]))

    def note_looking(path: Any) -> bool:
        opened.add(str(path))
        return is_file(path)

    sys.addaudithook(note_opening)
    is_file, os.path.isfile = os.path.isfile, note_looking  # Param checks that files exist
    sys.path += ["/source", "/packages"]
    _use_everything()
    modules = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    import zipfile  # only now, so that it does not count as used

    library = zipfile.ZipFile(STANDARD_LIBRARY.rstrip("/"))
    for path in sorted(modules | opened):
        for root in (STANDARD_LIBRARY, "/packages/"):
            name = path.removeprefix(root)
            if name == path or not (root == STANDARD_LIBRARY or Path(path).is_file()):
                continue
            content = library.read(name) if root == STANDARD_LIBRARY else Path(path).read_bytes()
            if name.endswith(".py"):
                write_bytecode(content, name, docstrings=False)
            else:
                Path("/out", name).parent.mkdir(parents=True, exist_ok=True)
                Path("/out", name).write_bytes(content)


def _use_everything() -> None:
    for path in sorted(Path("/source").rglob("*.py")):
        parts = path.relative_to("/source").with_suffix("").parts
        if parts[-1] != "pyplot_backend":  # It imports Matplotlib, and only Matplotlib imports it.
            import_module(".".join(parts).removesuffix(".__init__"))
    figures = import_module("boundarylab.runtime.figures")
    for key, name in enumerate(import_module("boundarylab.widgets.catalog").NAMES):
        request = {"widget": name, "settings": {}, "hide": "", "fragment": "", "resume": {}}
        figures.open_figure(key, json.dumps(request))
        figures.play(key, json.dumps({"batch": 1, "inputs": [{"kind": "redraw"}]}))
        document = json.loads(figures.link(key)["json"])
        figures.exchange(key, _draft_redraw(document["roots"][0]["id"]))
        figures.close_figure(key)
    import_module("boundarylab.core.table").read_table("x,é\n1,a\n2,b\n".encode("cp1252"))
    import_module("numpy.ma")  # With docstrings, as a spare, it would miss those of NumPy's rest.
    import_module("traceback").format_exception(ValueError("A figure that fails says why."))


def _draft_redraw(model: str) -> str:
    """The patch in which BokehJS would send this input."""
    inputs = json.dumps([{"kind": "redraw", "draft": True}])
    values = {"model": {"id": model}, "data": {"batch": 1, "inputs": inputs}}
    event = {"type": "event", "name": "data_event", "values": values}
    sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
    return json.dumps({"events": [sent]})


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    {"own": compile_own, "used": compile_used}[sys.argv[1]]()
