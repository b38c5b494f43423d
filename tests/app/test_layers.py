"""Imports run one way: site and runtime → widgets → plots and core."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def imports_in(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [
        ("core", ("core",)),
        ("app/plots", ("plots", "core.arrays", "core.geometry")),
        ("app/widgets", ("widgets", "plots", "core")),
    ],
)
def test_a_layer_imports_only_those_below(folder, allowed):
    own = {
        name.removeprefix("boundarylab.") for name in imports_in(folder) if "boundarylab" in name
    }
    assert own
    assert [name for name in own if not name.startswith(allowed)] == []


def test_what_a_code_cell_imports_needs_no_panel_or_bokeh():
    code = "import sys; from boundarylab import *; print({'panel', 'bokeh'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_every_package_is_listed_for_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        ".".join(("boundarylab", *path.parent.relative_to(ROOT).parts)).replace(".app", "")
        for folder in ("app", "core")
        for path in (ROOT / folder).rglob("__init__.py")
    ]
    assert sorted(listed) == sorted([*found, "boundarylab.static"])
