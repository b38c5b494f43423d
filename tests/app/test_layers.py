"""Imports run one way, with no circles, in Python and in the scripts."""

import ast
import re
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    .removesuffix(".__init__")
    .removeprefix("app."): path
    for folder in ("app", "core")
    for path in (ROOT / folder).rglob("*.py")
}
MAY_IMPORT = {
    "core": (),
    "core.numerics": ("core.arrays", "core.steps", "core.validation"),
    "plots": ("core.arrays", "core.numerics.geometry"),
    "drawing": ("core", "plots"),
    "cell": ("app", "core", "plots", "figure.page.player"),
    "live": ("core", "plots", "drawing", "figure"),
    "figure": ("core", "plots"),
    "widgets": ("core", "plots", "drawing", "figure"),
    "playground": ("core", "plots", "drawing", "figure", "cell.link"),
    "runtime": ("figure", "widgets.catalog", "cell", "live.widgets"),
    "toolchain": ("app", "core"),
    "lessons": (
        "core",
        "plots",
        "drawing",
        "cell.link",
        "figure",
        "widgets.catalog",
        "toolchain",
        "live.widgets",
    ),
}
# Within each list, a folder imports none that comes after it.
IN_ORDER = [
    ["playground.data", "playground.fitting", "playground.view", "playground.exports"],
    ["playground.data", "playground.fitting", "playground.view", "playground.controls"],
    ["core.numerics", "core.metrics", "core.preprocessing", "core.selection"],
    ["core.numerics", "core.solvers", "core.models", "core.inspection"],
]


def imports_of(module):
    """Our modules that it imports, inside functions and for the type checker too."""
    for node in ast.walk(ast.parse(MODULES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for name in (prefix + alias.name for alias in node.names):
                if name.startswith("boundarylab"):
                    own = name.removeprefix("boundarylab").lstrip(".")
                    yield own if own in MODULES else own.rpartition(".")[0] or "app"


def is_within(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below(layer):
    used = {name for module in MODULES if is_within(module, layer) for name in imports_of(module)}
    assert used
    assert [name for name in used if not is_within(name, layer, *MAY_IMPORT[layer])] == []


@pytest.mark.parametrize("folders", IN_ORDER, ids=lambda folders: folders[-1])
def test_a_folder_imports_none_that_comes_later(folders):
    for place, folder in enumerate(folders):
        used = {name for own in MODULES if is_within(own, folder) for name in imports_of(own)}
        assert used
        assert [name for name in used if is_within(name, *folders[place + 1 :])] == []


def test_python_has_no_import_circle():
    graph = {module: set(imports_of(module)) for module in MODULES}
    assert "figure.base" in graph["figure.widget"]
    TopologicalSorter(graph).prepare()  # raises CycleError, which lists the circle


def test_the_scripts_have_no_import_circle():
    scripts = ROOT / "static" / "scripts"
    named = re.compile(r'(?:from |import\(?\s?)"(\.[^"]+\.js)"')
    graph = {
        path: {(path.parent / name).resolve() for name in named.findall(path.read_text("utf-8"))}
        for path in scripts.rglob("*.js")
    }
    assert scripts / "figure" / "queue.js" in graph[scripts / "figure" / "display.js"]
    TopologicalSorter(graph).prepare()
    folders = TopologicalSorter()
    for path, used in graph.items():
        folders.add(path.parent, *{each.parent for each in used} - {path.parent, scripts})
    folders.prepare()


def test_what_a_code_cell_imports_needs_no_panel_bokeh_or_param():
    code = "import sys; from boundarylab import *\n"
    code += "print({'panel', 'bokeh', 'param'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        f"boundarylab.{name}".removesuffix(".app")
        for name, path in MODULES.items()
        if path.name == "__init__.py"
    ]
    assert sorted(listed) == sorted([*found, "boundarylab.static"])
