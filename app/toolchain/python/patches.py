"""Patches to the shipped copies of other projects' Python, to skip work that the site never uses.

docs/upgrading.md has what each gains, and why it is kept. The versions are pinned, and an edit that
no longer applies stops the build. A notebook runs the libraries as they are published.
"""

from typing import NamedTuple

from boundarylab.toolchain.tools import BuildError, Files


class Replace(NamedTuple):
    """`old` is plain text, which the file has once."""

    file: str
    old: str
    new: str

    def applied(self, source: str) -> str:
        start = _only_place(self.old, source, self.file)
        return source[:start] + self.new + source[start + len(self.old) :]


class Cut(NamedTuple):
    """Takes out all from `start` to just before `until`."""

    file: str
    start: str
    until: str

    def applied(self, source: str) -> str:
        start = _only_place(self.start, source, self.file)
        end = _only_place(self.until, source, self.file)
        if end <= start:
            raise _changed(self.file, f"{self.until!r} no longer follows {self.start!r}")
        return source[:start] + source[end:]


_ASYNCIO_STAND_IN = """
import sys as _sys

class _LateAsyncio:
    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(__import__("asyncio"), name)

_sys.modules["asyncio"] = _LateAsyncio()
"""

PATCHES: dict[str, list[Replace | Cut]] = {
    # Pyodide imports asyncio as it boots, and nothing here awaits. So its C code gets a stand-in
    # to hold, and its event loop is set up when a program first imports the real one.
    "asyncio": [
        Replace("_pyodide/__init__.py", "\n__all__ = ", _ASYNCIO_STAND_IN + "\n__all__ = "),
        Replace(
            "pyodide/__init__.py",
            "from .webloop import _initialize_event_loop\n\n"
            "_initialize_event_loop()\ndel _initialize_event_loop\n",
            'import sys as _sys\n\ndel _sys.modules["asyncio"]\n',
        ),
        Replace("pyodide/webloop.py", "\n__all__ = ", "\n_initialize_event_loop()\n\n__all__ = "),
        Replace(
            "asyncio/__init__.py",
            '    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")\n',
            '    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")\n\n'
            '__import__("pyodide.webloop")\n',
        ),
    ],
    # Bokeh and Panel load Jinja for the templates of their own pages, which the site never shows.
    "jinja": [
        Replace("bokeh/document/document.py", "self._template = FILE", "self._template = ''"),
        # A name that is also a submodule's cannot be made lazy.
        Replace("panel/io/__init__.py", "from .profile import profile  # noqa\n", ""),
        Cut("panel/io/resources.py", "_env = get_env()", "@functools.cache\ndef parse_template"),
        Cut("panel/io/resources.py", "INDEX_TEMPLATE = ", "DEFAULT_TITLE = "),
        Cut("panel/io/resources.py", "JS_RESOURCES = ", "CDN_ROOT = "),
        Replace("panel/io/resources.py", "extension_dirs['panel'] = DIST_DIR\n", ""),
    ],
    # Panel's cache imports unittest, and so asyncio. It has a submodule's name too.
    "cache": [Replace("panel/io/__init__.py", "from .cache import cache  # noqa\n", "")],
    # One colour for one indicator loads all of Bokeh's widgets.
    "indicator": [
        Replace(
            "panel/theme/native.py",
            "        Number: {\n            'default_color': 'white'\n        }\n",
            "",
        )
    ],
    # Bokeh makes a signature for each of its classes, for an editor's sake.
    "signatures": [
        Cut(
            "bokeh/model/model.py",
            '        if cls.__module__.startswith("bokeh.models"):\n            assert "__init__"',
            "    _id: ID\n",
        )
    ],
}


def with_patches(files: Files) -> Files:
    """Those of these files that have edits, with the edits made."""
    packages = {name.partition("/")[0] for name in files}
    edited: dict[str, str] = {}
    for edits in PATCHES.values():
        for edit in edits:
            if edit.file in files:
                source = edited.get(edit.file, files[edit.file].decode())
                edited[edit.file] = edit.applied(source)
            elif edit.file.partition("/")[0] in packages:
                raise _changed(edit.file, "the file is gone")
    return {name: source.encode() for name, source in edited.items()}


def _only_place(text: str, source: str, file: str) -> int:
    if (count := source.count(text)) != 1:
        raise _changed(file, f"it has {text!r} {count} times, not once")
    return source.index(text)


def _changed(file: str, how: str) -> BuildError:
    return BuildError(f"{file} has changed, and patches.py must follow: {how}.")
