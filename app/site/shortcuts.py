"""Edits to the shipped copies of other projects' Python, which skip work that the site never uses.

Each was found with a profiler. The versions are pinned, and an edit that no longer applies stops
the build. A notebook runs the libraries as they are published.
"""

import re
from importlib.metadata import version

from boundarylab.site.tools import BuildError, Files

# Runs the rest of a package's __init__ when a name is first asked for that is not a submodule.
_ON_FIRST_USE = r"""from .exceptions import *
def __getattr__(name):
    from importlib import import_module, util
    if not name.startswith("__") and util.find_spec(f"{__name__}.{name}"):
        return import_module(f"{__name__}.{name}")
    del globals()["__getattr__"]
    exec(_REST, globals())
    return getattr(import_module(__name__), name)
_REST = '''\1'''
"""

# For each file: a pattern that must occur, and what takes its place.
SHORTCUTS: dict[str, dict[str, str]] = {
    # Nothing here awaits, so no event loop, and no asyncio.
    "pyodide/__init__.py": {r"from \.webloop import .*del _initialize_event_loop": ""},
    "asyncio/__init__.py": {r"\A(.+)": _ON_FIRST_USE},
    # The colours of a terminal, which take several dataclasses.
    "traceback.py": {r"import _colorize\n": "", r"_colorize\.": "__import__('_colorize')."},
    # A table of 2,000 entities, which `escape` does not need.
    "html/__init__.py": {
        r"from html\.entities import html5 as _html5": "",
        r"\b_html5\b": "__import__('html.entities').entities.html5",
    },
    # Nothing is installed at run time.
    "pyodide/_package_loader.py": {
        r"(import shutil|from (tempfile|zipfile|\.common) import \w+)\n": "",
        r"if IN_PYODIDE:(?=\n    shutil)": "if False:",
    },
    # The bundle has no docstrings of other projects, and these modules only attach more.
    "numpy/_core/__init__.py": {r"    _add_newdocs\w*,\n": ""},
    # Looking up a version loads the e-mail parser. The build runs the same pinned Bokeh.
    "bokeh/__init__.py": {
        r'importlib_metadata\.version\("bokeh"\)': repr(version("bokeh")),
        r"(import importlib\.metadata as|del) importlib_metadata": "",
    },
    # A signature for each of some 250 classes, for an editor's sake.
    "bokeh/model/model.py": {r'if cls\.__module__\.startswith\("bokeh\.models"\):': "if False:"},
    # The glyphs that app/plots/canvas.py does not draw, and every tool.
    "bokeh/models/glyphs.py": {
        r"\n(@abstract\n)?class (?!(Marker|Image(Base|RGBA)|MultiLine|Patches|Scatter|Text)\()"
        r".*?(?=\n(@|class |#-))": ""
    },
    "bokeh/models/tools.py": {r"\nclass ToolMenu\(.*": ""},
    # Jinja, for a page that a document could be saved as.
    "bokeh/document/document.py": {r"self\._template = FILE": "self._template = ''"},
    # Bokeh works out the same defaults for each model, and again each time that it looks at one.
    "bokeh/core/has_props.py": {
        r"(?=def _overridden_defaults\(cls\))": "@lru_cache(None)\n    ",
        r"for key in keys:": "for key in filter(selected_keys.__contains__, keys):",
    },
    "bokeh/core/property/descriptors.py": {
        r"(?=        # _may_have_unstable_default\(\) doesn't)": (
            "        return self._has_unstable_default(type(obj))\n\n"
            "    @__import__('functools').cache\n"
            "    def _has_unstable_default(self, obj):\n"
        )
    },
    "bokeh/model/util.py": {
        r"(?=            child = getattr\(value, attr\))": (
            "            if not (attr in value._property_values"
            " or attr in value._unstable_default_values): continue\n"
        )
    },
    # Neither is used, and a name that is also a submodule's cannot be made lazy.
    "panel/__init__.py": {r"from \.interact import interact": ""},
    "panel/io/__init__.py": {r"from \.(cache|profile) import \1": ""},
    # Jinja and the templates of Panel's own pages.
    "panel/io/resources.py": {r"\n(extension_dirs\[|_env[. ]|\w+ = _env\.get_template)[^\n]*": ""},
    # One colour for one indicator loads all of Bokeh's widgets.
    "panel/theme/native.py": {r"Number: \{[^}]*\}": ""},
    # The panes for Matplotlib and others, which follow Bokeh's.
    "panel/pane/plot.py": {r"\ndef _make_matplotlib_svg_responsive.*": ""},
}


def with_shortcuts(files: Files) -> Files:
    """Those of these files that have edits, with the edits made."""
    return {name: _edited(name, files[name]) for name in SHORTCUTS if name in files}


def _edited(name: str, content: bytes) -> bytes:
    source = content.decode()
    for pattern, replacement in SHORTCUTS[name].items():
        source, count = re.subn(pattern, replacement, source, flags=re.DOTALL)
        if not count:
            raise BuildError(f"{name} has changed, and shortcuts.py must follow: {pattern}")
    return source.encode()
