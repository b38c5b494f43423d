"""A figure's script and styles as one module, for a notebook, where nothing is built."""

import json
import re
from base64 import b64encode
from functools import cache
from importlib.resources import files

# Every stylesheet of a figure, in order. The build uses this list too.
STYLESHEETS = (
    *("tokens", "controls", "plot", "settings", "figure", "widgets", "code-figure", "staged"),
    *("playground", "reading", "present"),
)
_IMPORT = re.compile(r'from "\./([\w-]+\.js)"')


@cache
def notebook_module() -> str:
    styles = files("boundarylab.static") / "styles"
    css = "".join((styles / f"{name}.css").read_text(encoding="utf-8") for name in STYLESHEETS)
    return f"const STYLES = {json.dumps(css)};\n{_with_imports('notebook.js')}"


def _with_imports(name: str) -> str:
    """A script whose imports of its neighbours carry those neighbours in their addresses."""

    def inline(match: re.Match[str]) -> str:
        code = b64encode(_with_imports(match[1]).encode()).decode()
        return f'from "data:text/javascript;base64,{code}"'

    script = files("boundarylab.static") / "scripts" / "figure" / name
    return _IMPORT.sub(inline, script.read_text(encoding="utf-8"))
